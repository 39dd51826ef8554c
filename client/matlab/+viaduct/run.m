function results = run(any_case, changes, varargin)
  % RUN  Runs a case of any kind as the command viaduct run does, with its report and its workbook.
  %
  %   R = viaduct.run(CASE, CHANGES) takes and gives what viaduct.analyse does. R.folder is the
  %   folder of the results. A struct, and any tables of arrays, are saved in its subfolder case.
  %   R = viaduct.run(CASE, CHANGES, 'out', FOLDER, ...) also takes the command's options 'workers',
  %   'servers', 'device' and 'resume'.
  %
  %   See also viaduct.analyse.
  viaduct.internal.require_case(nargin);
  if nargin < 2, changes = []; end
  names = {'out', 'workers', 'servers', 'device', 'resume'};
  options = viaduct.internal.read_options(varargin, names);
  options.out = results_folder(any_case, options);
  writing = struct('folder', [options.out '/case']);
  read_words = @(answer) jsondecode(viaduct.internal.read_text([answer '/arguments']));
  words = viaduct.internal.ask('write', any_case, changes, writing, read_words);

  [scratch, cleaner] = viaduct.internal.scratch_folder(); %#ok<ASGLU>
  status = viaduct.internal.call_program({}, [{'run'}, words(:)', option_words(options)], ...
                                         [scratch '/printed'], [scratch '/log']);
  if status ~= 0
    parts = regexp(viaduct.internal.read_text([scratch '/log']), '(^|\n)viaduct: ', 'split');
    viaduct.internal.raise_error(status, parts{end});
  end
  results = viaduct.internal.read_results(options.out);
  results.text = viaduct.internal.read_text([scratch '/printed']);
  results.folder = options.out;
end

function folder = results_folder(any_case, options)
  if isfield(options, 'out')
    folder = options.out;
    if ~ischar(folder)
      error('viaduct:input', 'out must be the path of a folder');
    end
  elseif ischar(any_case) || isstring(any_case)
    [~, name] = fileparts(char(any_case));
    folder = ['results/' name];
  else
    folder = 'results/case';
  end
  if strncmp(folder, '~/', 2)
    folder = [getenv('HOME') folder(2:end)];
  elseif folder(1) ~= '/'
    folder = [pwd() '/' folder];
  end
end

function words = option_words(options)
  words = {};
  for name = fieldnames(options)'
    value = options.(name{1});
    if ~strcmp(name{1}, 'resume')
      words{end + 1} = ['--' name{1} '=' num2str(value)]; %#ok<AGROW>
    elseif value
      words{end + 1} = '--resume'; %#ok<AGROW>
    end
  end
end
