function value = from_json(text)
  % As jsondecode, but with every number exact. Octave's can be wrong in the last digits.
  %
  % So jsondecode sees only the index of each number, and str2double reads the number.
  [tokens, gaps] = regexp(text, '"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*', 'match', 'split');
  is_number = ~strncmp(tokens, '"', 1);
  numbers = str2double(tokens(is_number));
  indices = strsplit(sprintf('%d,', 1:numel(numbers)), ',');
  tokens(is_number) = indices(1:numel(numbers));
  pieces = [gaps; tokens, {''}];
  value = with_numbers(jsondecode([pieces{:}]), numbers);
end

function value = with_numbers(value, numbers)
  if isnumeric(value)
    is_given = ~isnan(value);
    value(is_given) = numbers(value(is_given));
  elseif iscell(value)
    for k = find(~cellfun('isclass', value(:)', 'char'))
      value{k} = with_numbers(value{k}, numbers);
    end
  elseif isstruct(value)
    value = cell2struct(with_numbers(struct2cell(value), numbers), fieldnames(value), 1);
  end
end
