function options = read_options(pairs, names)
  % A struct of the pairs of a name and a value. An empty value leaves the default.
  options = struct();
  if mod(numel(pairs), 2) ~= 0
    error('viaduct:input', ['give the case, the changes or [], and then a name and a value ' ...
                            'for each option: %s'], strjoin(names, ', '));
  end
  for k = 1:2:numel(pairs)
    [name, value] = pairs{k:k + 1};
    if ~(ischar(name) || isstring(name)) || ~any(strcmpi(name, names))
      error('viaduct:input', 'option %d is unknown; the options are: %s', (k + 1) / 2, ...
            strjoin(names, ', '));
    end
    if isstring(value), value = char(value); end
    if ~isempty(value), options.(lower(char(name))) = value; end
  end
end
