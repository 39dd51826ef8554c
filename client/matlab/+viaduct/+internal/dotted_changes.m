function [keys, values] = dotted_changes(changes)
  % The keys that a nested struct names, as 'table.key', with their values.
  if isempty(changes)
    changes = struct();
  elseif ~isstruct(changes) || ~isscalar(changes)
    error('viaduct:input', 'the changes must be one struct, as in changes.bridge.EI_Nm2 = 2e10');
  end
  [keys, values] = leaves(changes, '');
end

function [keys, values] = leaves(changes, prefix)
  keys = {};
  values = {};
  for name = fieldnames(changes)'
    key = [prefix name{1}];
    value = changes.(name{1});
    if isstruct(value) && isscalar(value) && (isempty(prefix) || ~is_one_value(name{1}, value))
      [inner_keys, inner_values] = leaves(value, [key '.']);
    else
      inner_keys = {key};
      inner_values = {value};
    end
    keys = [keys, inner_keys]; %#ok<AGROW>
    values = [values, inner_values]; %#ok<AGROW>
  end
end

function is_one = is_one_value(name, value)
  % Whether it is a distribution, a range, a table or a list of one item, whose old keys must go.
  tables = {'file', 'frequencies', 'shapes', 'track', 'profile', 'bridges', 'records'};
  lists = {'trains', 'segments', 'masses', 'bearings', 'dampers', 'tracks', 'points', ...
           'outputs', 'correlations', 'modes', 'sensors', 'details', 'traffic'};
  fields = lower(fieldnames(value));
  is_one = ismember('distribution', fields) || all(ismember({'from', 'to'}, fields)) || ...
           any(strcmpi(name, [tables, lists]));
end
