function results = time_history(bridge_case, changes, varargin)
  % TIME_HISTORY  The time history of one crossing.
  %
  %   H = viaduct.time_history(CASE, CHANGES, 'train', 'ICE3', 'speed_kmh', 250) gives the table
  %   H.history, and H.summary. CASE and CHANGES are those of viaduct.analyse, and the case needs no
  %   traffic. The train is a name, or a struct with the columns position_m and load_kN.
  %
  %   'sample' and 'scenario' pick another bridge than the mean one. Each load effect is read at
  %   its station nearest to 'x_m', and by default where its peak occurs.
  %
  %   See also viaduct.analyse, viaduct.modes.
  viaduct.internal.require_case(nargin);
  if nargin < 2, changes = []; end
  names = {'train', 'speed_kmh', 'sample', 'scenario', 'x_m'};
  options = viaduct.internal.read_options(varargin, names);
  results = viaduct.internal.ask('history', bridge_case, changes, options, ...
                                 @viaduct.internal.read_results);
end
