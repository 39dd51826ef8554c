function results = read_results(folder)
  % The summary, the printed lines and the tables that the program has written into a folder.
  read = @(name) viaduct.internal.read_text([folder '/' name]);
  results.summary = viaduct.internal.from_json(read('summary.json'));
  if isfile([folder '/verdict.txt'])
    results.text = read('verdict.txt');
  end
  for name = table_names(folder)
    results.(name{1}) = viaduct.internal.read_table(name{1}, read([name{1} '.csv']));
  end
end

function names = table_names(folder)
  % A run has a record of its files, since the user's own tables may lie in the same folder.
  record = [folder '/.viaduct.json'];
  if isfile(record)
    listing = viaduct.internal.read_text(record);
  else
    files = dir(folder);
    listing = sprintf('"%s":', files.name);
  end
  names = regexp(listing, '(?<=")\w+(?=\.csv"\s*:)', 'match');
end
