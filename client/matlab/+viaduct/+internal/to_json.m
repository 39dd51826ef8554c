function text = to_json(value)
  % A value of a case as JSON. jsonencode will not do: Octave's writes 1e-20 as 0.
  %
  % [] is null, a vector is a list, and a matrix is a list of its rows.
  if isstring(value) && isscalar(value)
    value = char(value);
  elseif isstring(value) || (ischar(value) && size(value, 1) > 1)
    value = cellstr(value);
  elseif isa(value, 'table')
    value = table2struct(value, 'ToScalar', true);
  end

  if ischar(value)
    text = quoted(value);
  elseif iscell(value)
    text = list(cellfun(@item, value, 'UniformOutput', false));
  elseif isstruct(value) && isscalar(value)
    members = cellfun(@viaduct.internal.to_json, struct2cell(value), 'UniformOutput', false);
    text = viaduct.internal.json_object(fieldnames(value), members);
  elseif isstruct(value)
    text = viaduct.internal.to_json(num2cell(value));
  elseif ~(isnumeric(value) || islogical(value)) || ~isreal(value) || ~ismatrix(value)
    error('viaduct:input', 'a case cannot hold this %s; it takes real numbers, text, %s', ...
          class(value), 'logicals, cell arrays and structs');
  elseif isempty(value)
    text = 'null';
  elseif isscalar(value)
    text = strrep(numbers(value), 'null', '"nan"');
  elseif isvector(value)
    text = ['[' numbers(value) ']'];
  else
    text = viaduct.internal.to_json(num2cell(value, 2));
  end
end

function text = item(value)
  % In a list, NaN is an empty cell.
  if isnumeric(value) && isscalar(value) && isnan(value), value = []; end
  text = viaduct.internal.to_json(value);
end

function text = list(items)
  text = ['[' strjoin(items(:)', ',') ']'];
end

function text = numbers(values)
  values = full(values);
  if islogical(values)
    text = strrep(strrep(sprintf('%d,', values), '1', 'true'), '0', 'false');
  elseif isinteger(values)
    text = sprintf('%d,', values);
  else
    % JSON has no infinity. The program refuses the word, and names the key.
    text = regexprep(sprintf('%.17g,', values), {'NaN?', '(-?)Inf'}, {'null', '"$1inf"'});
  end
  text = text(1:end - 1);
end

function text = quoted(text)
  text = strrep(strrep(text, '\', '\\'), '"', '\"');
  codes = double(text);
  for code = unique(codes(codes < 32))
    if ~isempty(code), text = strrep(text, char(code), sprintf('\\u%04x', code)); end
  end
  text = ['"' text '"'];
end
