function raise_error(status, reason)
  % Raises the error for an exit status of the program.
  reason = strtrim(reason);
  if isempty(reason)  % as after a signal, whose number Octave gives as the status
    error('viaduct:failed', 'viaduct ended with status %d', status);
  elseif status == 2
    error('viaduct:input', '%s', reason);
  end
  error('viaduct:failed', '%s', reason);
end
