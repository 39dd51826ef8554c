function require_case(argument_count)
  % Refuses a call with no arguments.
  if argument_count < 1
    error('viaduct:input', 'give a case: the path of a case file, or a struct');
  end
end
