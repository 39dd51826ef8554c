function text = json_object(names, members)
  % An object of JSON, whose members are JSON already.
  pair = @(name, member) [viaduct.internal.to_json(name) ':' member];
  pairs = cellfun(pair, names(:)', members(:)', 'UniformOutput', false);
  text = ['{' strjoin(pairs, ',') '}'];
end
