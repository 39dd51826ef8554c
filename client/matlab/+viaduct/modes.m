function results = modes(bridge_case, changes, varargin)
  % MODES  The modes of a bridge.
  %
  %   M = viaduct.modes(CASE, CHANGES) gives the tables M.modes and M.shapes of the mean bridge, and
  %   M.summary. CASE and CHANGES are those of viaduct.analyse, and the case needs no traffic.
  %   M = viaduct.modes(CASE, CHANGES, 'sample', N, 'scenario', NAME) picks another bridge.
  %
  %   See also viaduct.analyse, viaduct.time_history.
  viaduct.internal.require_case(nargin);
  if nargin < 2, changes = []; end
  options = viaduct.internal.read_options(varargin, {'sample', 'scenario'});
  results = viaduct.internal.ask('modes', bridge_case, changes, options, ...
                                 @viaduct.internal.read_results);
end
