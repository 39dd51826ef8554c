// The sweep with a team of threads to each lane, for CUDA and OpenCL. It follows
// gpu_team_search.inc, and searches the same steps and corners as `run_crossing` does.

// A corner is searched as a stretch of one step, from the motion traced `back` to it. That step
// does not move the modes, and only its acceleration counts.
ROUTINE void share_stretch(LOCAL Board* board, Oscillators* s, Stretch stretch, bool is_corner,
                           Real back, const Points* points) {
  FULLY_UNROLLED for (int m = 0; m < MODES; ++m) {
    stretch.q[m] = subtract_product(back, s->v[m], s->q[m]);
    stretch.v[m] = subtract_product(back, s->a[m], s->v[m]);
  }
  Trend of_q;
  Trend of_a;
  of_q.miss = of_q.most = of_a.miss = of_a.most = 0.0F;
  if (stretch.steps == STRETCH) {
    // With a constant for its length, all its forces are read at once.
    Stretch whole = stretch;
    whole.steps = STRETCH;
    trace_group(s, &whole, 0, &of_q, &of_a);
  } else {
    Oscillators after = *s;
    trace_group(&after, &stretch, 0, &of_q, &of_a);
    if (!is_corner) *s = after;
  }
  post_trend(&board->of_q, &of_q);
  post_trend(&board->of_a, &of_a);
  BARRIER;
  if (!is_corner) search_stretch(board, s, &stretch, false, points);
  search_stretch(board, s, &stretch, true, points);
}

// A team has its own steps of free vibration, and then rests until all the group's are done.
ROUTINE void share_crossing(LOCAL Board* board, Oscillators* s, GLOBAL const float* table, int rows,
                            int corners, int own_free, int all_free, const Points* points) {
  GLOBAL const float* corner = table + (size_t)rows * WIDTH;
  const int unloaded = rows - 1;
  const int last_exit = corners > 0 ? (int)corner[(size_t)(corners - 1) * (WIDTH + 2)] : 0;
  const int end = last_exit + all_free;
  for (int row = 0; row < end;) {
    const int stop = corners > 0 ? (int)corner[0] : row < unloaded ? unloaded : end;
    const int steps = min(stop - row, STRETCH);
    const bool is_corner = steps == 0;
    GLOBAL const float* force = is_corner ? corner + 2 : table + (size_t)min(row, unloaded) * WIDTH;
    Stretch stretch;
    stretch.force = force + MEMBER * MODES;
    stretch.stride = row < unloaded ? WIDTH : 0;
    stretch.steps = is_corner ? 1 : max(0, min(steps, last_exit + own_free - row));
    share_stretch(board, s, stretch, is_corner, is_corner ? corner[1] : 0.0F, points);
    row += steps;
    if (is_corner) {
      corner += WIDTH + 2;
      --corners;
    }
  }
}

// Three periods, counted as `vibrate_freely` counts them.
ROUTINE int free_steps(Real phase_step) {
  const Real end = 18.849556F;
  int steps = (int)(0.999F * end / phase_step);
  while (any_above(end, phase_step * (float)steps)) ++steps;
  return steps;
}

// `run` points at a RunLayout, and `probes` is an offset (gpu_layout.hpp). Spare teams repeat the
// last lane.
ROUTINE void sweep_group(int group, LOCAL Board* board, GLOBAL const int* run,
                         GLOBAL const float* inputs, int count, int all_lanes, GLOBAL float* peaks,
                         int probes, int spacing) {
  const int lanes = run[4];
  const int first = group * TEAMS;
  if (first >= lanes) return;
  const int lane = min(first + TEAM, lanes - 1);
  const Points points = {inputs + 2 * WIDTH, (GLOBAL const Four*)(inputs + probes), count, spacing};
  GLOBAL const float* phase_steps =
      points.shapes + (size_t)(count + 2 * REGIONS(count)) * WIDTH + run[3];
  Real least_step = phase_steps[lane];
  ROLLED for (int other = first; other < min(first + TEAMS, lanes); ++other) {
    least_step = smaller(least_step, phase_steps[other]);
  }

  Oscillators s;
  start(&s, phase_steps[lane], phase_steps[all_lanes + lane], inputs + MEMBER * MODES,
        inputs + WIDTH + MEMBER * MODES);
  board->has_doubts = false;
  board->of_q.peak[TEAM] = board->of_a.peak[TEAM] = 0.0F;
  share_crossing(board, &s, inputs + run[0], run[1], run[2], free_steps(phase_steps[lane]),
                 free_steps(least_step), &points);
  if (MEMBER > 0 || first + TEAM >= lanes) return;
  peaks[run[5] + lane] = board->of_q.peak[TEAM];
  peaks[run[5] + lanes + lane] = board->of_a.peak[TEAM];
}
