function answer = ask(question, any_case, changes, options, read_answer)
  % Puts a request to the program, and gives what read_answer makes of the answer's folder.
  %
  % The work is done in another process, because MATLAB's BLAS is not compatible with viaduct's.
  if isstring(any_case), any_case = char(any_case); end
  if ~(ischar(any_case) && isrow(any_case)) && ~(isstruct(any_case) && isscalar(any_case))
    error('viaduct:input', ['a case must be a path or one struct; to put a list into struct(), ' ...
                            'give it double braces']);
  end
  if strncmp(any_case, '~/', 2), any_case = [getenv('HOME') any_case(2:end)]; end
  [keys, values] = viaduct.internal.dotted_changes(changes);
  as_json = @(cells) cellfun(@viaduct.internal.to_json, cells, 'UniformOutput', false);
  names = [{'ask'; 'case'}; fieldnames(options); {'changes'}];
  members = [as_json([{question; any_case}; struct2cell(options)]); ...
             {viaduct.internal.json_object(keys, as_json(values))}];

  [scratch, cleaner] = viaduct.internal.scratch_folder(); %#ok<ASGLU>
  request = [scratch '/request.json'];
  write_text(request, viaduct.internal.json_object(names, members));
  % The program's own temporary files then go with ours, also after Ctrl-C.
  status = viaduct.internal.call_program({['TMPDIR=' scratch]}, {'answer', request, scratch});
  if isfile([scratch '/error'])
    viaduct.internal.raise_error(status, viaduct.internal.read_text([scratch '/error']));
  elseif status ~= 0
    viaduct.internal.raise_error(status, '');
  end
  answer = read_answer(scratch);
end

function write_text(path, text)
  file = fopen(path, 'w');
  if file < 0
    error('viaduct:failed', 'cannot write %s', path);
  end
  bytes = unicode2native(text, 'UTF-8');
  written = fwrite(file, bytes);
  if fclose(file) ~= 0 || written < numel(bytes)
    error('viaduct:failed', 'cannot write %s; is the disk full?', path);
  end
end
