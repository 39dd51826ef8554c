// One crossing of a modal deck by constant loads. It follows stretch_kernel.inc.

// With fewer, the sum of their sizes rules out most steps, and lines would cost more than they
// save.
#define MANY_MODES (MODES > 4)

ROUTINE void run_batches(Oscillators* s, GLOBAL const float* force, int batches,
                         GLOBAL const float* shapes, int points, Real* top_q, Real* top_a) {
  Real before = bound(s->q);
  for (; batches > 0; --batches, force += (size_t)BATCH * MODES) {
    Real q[BATCH * MODES];
    Real a[BATCH * MODES];
    FULLY_UNROLLED for (int i = 0; i < BATCH; ++i) {
      UNROLLED for (int m = 0; m < MODES; ++m) {
        advance_mode(s, m, ALIGNED(force)[i * MODES + m]);
        q[i * MODES + m] = s->q[m];
        a[i * MODES + m] = s->a[m];
      }
    }
    Real max_a = bound(a);
    FULLY_UNROLLED for (int i = 1; i < BATCH; ++i) max_a = larger(max_a, bound(&a[i * MODES]));
    // Between its ends, a displacement leaves their chord by no more than its acceleration lets
    // it. The last factor covers rounding.
    const Real after = bound(s->q);
    const Real max_q =
        add_product(splat(BATCH * BATCH / 8.0F), max_a, larger(before, after)) * splat(1.00001F);
    before = after;
    *top_q = keep_peak(*top_q, max_q, q, BATCH, s->gain, shapes, points);
    *top_a = keep_peak(*top_a, max_a, a, BATCH, s->gain, shapes, points);
  }
}

ROUTINE void run_steps(Oscillators* s, GLOBAL const float* force, int steps,
                       GLOBAL const float* shapes, int points, Real* top_q, Real* top_a) {
  if (MANY_MODES) {
    for (; steps > 0; steps -= STRETCH, force += (size_t)STRETCH * MODES) {
      run_stretch(s, force, MODES, steps < STRETCH ? steps : STRETCH, shapes, points, top_q, top_a);
    }
    return;
  }
  run_batches(s, force, steps / BATCH, shapes, points, top_q, top_a);
  for (int row = steps & -BATCH; row < steps; ++row) {
    advance(s, force + (size_t)row * MODES);
    *top_q = keep_row(*top_q, s->q, s->gain, shapes, points);
    *top_a = keep_row(*top_a, s->a, s->gain, shapes, points);
  }
}

// Three periods follow the train's exit. A lane that has had them rests while its neighbours
// finish.
ROUTINE void vibrate_freely(Oscillators* s, Real phase_step, GLOBAL const float* force,
                            GLOBAL const float* no_force, GLOBAL const float* shapes, int points,
                            Real* top_q, Real* top_a) {
  const Real end = splat(18.849556F);
  for (int done = 0; any_above(end, phase_step * splat((float)done)); ++done, force = no_force) {
    if (done == 1 && !any_above(headroom(s, *top_q, *top_a), splat(0.0F))) return;
    while (MANY_MODES && done > 0 && !any_above(phase_step * splat((float)(done + STRETCH)), end)) {
      run_stretch(s, no_force, 0, STRETCH, shapes, points, top_q, top_a);
      done += STRETCH;
    }
    const Real phase = phase_step * splat((float)done);
    advance(s, force);
    *top_q = where_above(end, phase, keep_row(*top_q, s->q, s->gain, shapes, points), *top_q);
    *top_a = where_above(end, phase, keep_row(*top_a, s->a, s->gain, shapes, points), *top_a);
  }
}

// Raises the two peaks to those of the crossing. The higher they start, the less is searched.
ROUTINE void run_crossing(Real phase_step, Real damping, GLOBAL const float* ratios,
                          GLOBAL const float* extra_damping, GLOBAL const float* shapes, int points,
                          GLOBAL const float* table, int steps, int corners, Real* displacement,
                          Real* acceleration) {
  Oscillators s;
  start(&s, phase_step, damping, ratios, extra_damping);
  Real top_q = *displacement;
  Real top_a = *acceleration;

  GLOBAL const float* corner = table + (size_t)steps * MODES;
  int row = 0;
  for (int c = 0; c < corners; ++c, corner += MODES + 2) {
    const int next = (int)corner[0];
    run_steps(&s, table + (size_t)row * MODES, next - row, shapes, points, &top_q, &top_a);
    row = next;
    Real a[MODES];
    accelerate_at_corner(&s, corner, a);
    top_a = keep_row(top_a, a, s.gain, shapes, points);
  }
  vibrate_freely(&s, phase_step, table + (size_t)row * MODES, table + (size_t)(steps - 1) * MODES,
                 shapes, points, &top_q, &top_a);
  *displacement = top_q;
  *acceleration = top_a;
}
