function status = call_program(variables, words, output_file, error_file)
  % Runs viaduct with these arguments, and gives its exit status. Its streams may go into files.
  % Each of the variables is 'NAME=value', for its environment.
  %
  % MATLAB's folders leave the library path, or its C++ library and MPI would win over viaduct's.
  folders = strsplit(getenv('LD_LIBRARY_PATH'), ':');
  kept = folders(cellfun('isempty', strfind(folders, 'glnxa64')));
  quote = @viaduct.internal.shell_word;
  variables{end + 1} = ['LD_LIBRARY_PATH=' strjoin(kept, ':')];
  variables = cellfun(quote, variables, 'UniformOutput', false);
  words = cellfun(quote, [{program()}, words], 'UniformOutput', false);
  command = [strjoin(words, ' ') ' </dev/null'];
  if nargin > 2
    command = [command ' >' quote(output_file) ' 2>' quote(error_file)];
  end
  command = ['export ' strjoin(variables, ' ') '; exec ' command];
  % MATLAB starts the user's own shell, which may be a C shell.
  status = system(['exec /bin/sh -c ' quote(command)]);
end

function path = program()
  % This package lies in BUILD/matlab, or in PREFIX/lib/viaduct/matlab.
  home = fileparts(fileparts(fileparts(mfilename('fullpath'))));
  for candidate = {[home '/../bin/viaduct'], [home '/../../../bin/viaduct']}
    path = candidate{1};
    if isfile(path), return; end
  end
  error('viaduct:failed', ['there is no program viaduct for the functions in %s; give addpath ' ...
                           'the folder of a build or of an installed tree'], home);
end
