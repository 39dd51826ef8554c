function check_bridges(part)
  % Bridges from Octave. test_octave.py runs each part in a folder that holds span.toml.
  feval(part);
  disp('checked');
end

function c = simple_span()
  c.bridge = struct('spans_m', 20, 'mass_kg_per_m', 2e4, 'EI_Nm2', 2e10, 'damping_percent', 1);
  c.traffic = struct('trains', 'ICE3', 'speeds_kmh', [200, 250]);
end

function assert_refused(identifier, words, call)
  try
    call();
  catch problem
    assert(problem.identifier, identifier);
    assert(~isempty(strfind(problem.message, words)), problem.message);
    return
  end
  error('"%s" was not refused', words);
end

function analyse_and_run_give_the_programs_numbers()
  out = 'it''s $HOME; "a" `b` [c]*';
  r = viaduct.analyse('span.toml', [], 'threads', 1);
  written = viaduct.run('span.toml', [], 'out', out, 'workers', 1);
  assert(written.folder, [pwd() '/' out]);
  assert(written.summary.workers, 1);
  tables = rmfield(r, {'summary', 'text'});
  assert(isequaln(tables, rmfield(written, {'summary', 'text', 'folder'})));
  assert(r.summary.exceedance, written.summary.exceedance);
  read = dlmread([out '/samples.csv'], ',', 1, 0);
  assert([r.samples.sample, r.samples.mass_kg_per_m, r.samples.EI_Nm2], read(:, 1:3));
  assert(r.crossings.train(3:4), {'HSLM-A1'; 'AVE'});
  assert(~isempty(regexp(r.text, ['verdict +' r.summary.verdict], 'once')));
end

function numbers_and_names_come_back_unchanged()
  c = simple_span();
  names = {'007', sprintf('=Brücke "5", 100%%s \\n'), 'i'};
  c.traffic.trains = struct('name', names, 'position_m', [0; 3], 'load_kN', [100; 110]);
  c.traffic.speeds_kmh = 200 + pi * (1:20);
  c.sampling.file.EI_Nm2 = 2e10 + 1e9 * sqrt(1:30)';
  c.sampling.seed = int64(5);
  c.analysis.refine_speeds = false;
  c.output.crossings = true;
  for r = {viaduct.analyse(c), viaduct.run(c)}
    assert(r{1}.samples.EI_Nm2, c.sampling.file.EI_Nm2);
    assert(r{1}.summary.inputs.traffic.speeds_kmh, c.traffic.speeds_kmh');
    assert(r{1}.crossings.train([1, 21, 41]), names');
    assert(r{1}.summary.inputs.analysis.refine_speeds, false);
  end
  assert(isfile('results/case/case/case.toml'));
end

function changes_merge_replace_and_remove()
  changes.bridge = struct('EI_Nm2', [], 'first_frequency_hz', 7);
  changes.bridge.mass_kg_per_m = struct('distribution', 'uniform', 'low', 2e4, 'high', 3e4);
  changes.traffic.trains = {'ICE3', struct('position_m', 0, 'load_kN', 100, 'name', 'axle')};
  changes.sampling.samples = 3;
  for r = {viaduct.analyse('span.toml', changes), viaduct.run('span.toml', changes)}
    assert(r{1}.samples.first_frequency_hz, [7; 7; 7], -1e-6);
    assert(r{1}.summary.inputs.bridge.mass_kg_per_m.high, 3e4);
    assert(r{1}.summary.inputs.traffic.trains, {'ICE3'; 'axle'});
    assert(r{1}.summary.crossings, 18);
  end
end

function modes_feed_a_history()
  c = simple_span();
  m = viaduct.modes(c);
  assert(m.modes.frequency_hz, pi / 800 * 1000 * [1; 4; 9], -1e-4);
  shapes = struct('x_m', m.shapes.x_m, 'mode', [m.shapes.mode_1, m.shapes.mode_2, m.shapes.mode_3]);
  deck.bridge = struct('model', 'modes', 'spans_m', 20, 'frequencies', m.modes, 'shapes', shapes);
  h = viaduct.time_history(deck, [], 'train', 'ICE3', 'speed_kmh', 250);
  r = viaduct.analyse(c);
  % The manual promises 0.2 % in displacement.
  assert(max(abs(h.history.displacement_m)), r.crossings.max_displacement_m(2), -0.002);
end

function a_line_has_gaps_and_text()
  c = simple_span();
  c.bridge = rmfield(c.bridge, 'spans_m');
  c.line.bridges = struct('name', {{'1,5', '2'}}, 'spans_m', [20, 30], 'damping_percent', [NaN, 3]);
  r = viaduct.analyse(c);
  assert(sort(r.ranking.name), {'1,5'; '2'});
  assert(r.ranking.fatigue_life_years, [NaN; NaN]);
end

function errors_have_identifiers()
  c = simple_span();
  typo.bridge.dampng_percent = 1;
  not_a_number.bridge.EI_Nm2 = NaN;
  imaginary.bridge.EI_Nm2 = 1i;
  assert_refused('viaduct:input', 'did you mean "damping_percent"', @() viaduct.analyse(c, typo));
  assert_refused('viaduct:input', 'did you mean "damping_percent"', @() viaduct.run(c, typo));
  assert_refused('viaduct:input', 'EI_Nm2', @() viaduct.analyse(c, not_a_number));
  assert_refused('viaduct:input', 'cannot hold', @() viaduct.analyse(c, imaginary));
  assert_refused('viaduct:input', '100%d.toml', @() viaduct.analyse('100%d.toml'));
  assert_refused('viaduct:input', 'one struct', @() viaduct.analyse([c, c]));
  assert_refused('viaduct:input', 'threads', @() viaduct.analyse(c, [], 'workers', 1));
  assert_refused('viaduct:input', 'changes or []', @() viaduct.run(c, 'out', 'here'));
end
