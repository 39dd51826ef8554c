function results = analyse(bridge_case, changes, varargin)
  % ANALYSE  Analyses a bridge, a line or measured records, and keeps no files.
  %
  %   R = viaduct.analyse(CASE) takes the path of a case file, or a struct with its tables and keys.
  %   A struct of columns may stand wherever the case names the file of a table.
  %   R = viaduct.analyse(CASE, CHANGES) first sets the keys of a nested struct. [] removes a key.
  %   R = viaduct.analyse(CASE, CHANGES, 'threads', N) uses N threads, in place of every core.
  %
  %   R.summary is summary.json, and R.text is what the program prints. Each table is a struct of
  %   columns, such as R.envelope. A column of names is a cell array.
  %
  %     c.bridge = struct('spans_m', 20, 'mass_kg_per_m', 2e4, 'EI_Nm2', 1e11, 'type', 'steel');
  %     c.traffic = struct('trains', 'HSLM', 'line_speed_kmh', 200);
  %     r = viaduct.analyse(c);
  %     plot(r.envelope.speed_kmh, r.envelope.max_acceleration_ms2, '.')
  %
  %   Errors have the identifier viaduct:input or viaduct:failed.
  %
  %   See also viaduct.run, viaduct.modes, viaduct.time_history.
  viaduct.internal.require_case(nargin);
  if nargin < 2, changes = []; end
  options = viaduct.internal.read_options(varargin, {'threads'});
  results = viaduct.internal.ask('analyse', bridge_case, changes, options, ...
                                 @viaduct.internal.read_results);
end
