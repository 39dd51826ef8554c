function columns = read_table(name, text)
  % A CSV table of the program's as a struct of columns. An empty cell among numbers is NaN.
  is_outside_quotes = mod(cumsum(text == '"'), 2) == 0;
  ends_row = text == newline() & is_outside_quotes;
  ends_cell = ends_row | (text == ',' & is_outside_quotes);
  lengths = diff([0, find(ends_cell)]) - 1;
  cells = reshape(mat2cell(text(~ends_cell), 1, lengths), [], nnz(ends_row))';

  % These stay text also where a name looks like a number.
  names = ['^((.*_)?train|name|route|record|sensor|detail|scenario(_min|_max)?|mass_case' ...
           '|chromosome|gene|input|layer|comparison)$'];
  header = unquoted(cells(1, :));
  fields = matlab.lang.makeUniqueStrings(matlab.lang.makeValidName(header));
  columns = struct();
  for k = 1:numel(header)
    are_names = ~isempty(regexp(header{k}, names, 'once')) || ...
                (strcmp(name, 'dmr_samples') && strcmp(header{k}, 'sample'));
    columns.(fields{k}) = column(cells(2:end, k), are_names);
  end
end

function values = column(cells, are_names)
  if ~are_names
    is_given = ~cellfun('isempty', cells);
    % str2double would take the text "1,5" or "i" for a number.
    joined = sprintf('%s,', cells{is_given});
    [numbers, count, ~, next] = sscanf(joined, '%f,');
    if ~any(is_given) || (count == nnz(is_given) && next > numel(joined))
      values = nan(size(cells));
      values(is_given) = numbers;
      return
    end
  end
  values = unquoted(cells);
end

function cells = unquoted(cells)
  is_quoted = strncmp(cells, '"', 1);
  cells(is_quoted) = cellfun(@(own) regexprep(own(2:end - 1), '""', '"'), cells(is_quoted), ...
                             'UniformOutput', false);
  % The program puts this mark before a name that a spreadsheet would take for a formula.
  is_marked = strncmp(cells, '''', 1);
  cells(is_marked) = regexprep(cells(is_marked), '^''(?=[ \n]*[-=+@\t\r])', '', 'once');
  cells(cellfun('isempty', cells)) = {''};
end
