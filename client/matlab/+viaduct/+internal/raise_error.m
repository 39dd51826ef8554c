function raise_error(status, reason)
  % Raises the error for an exit status of the program.
  reason = strtrim(reason);
  if isempty(reason)
    reason = sprintf('viaduct ended with status %d', status);
  end
  if status == 2
    error('viaduct:input', '%s', reason);
  end
  error('viaduct:failed', '%s', reason);
end
