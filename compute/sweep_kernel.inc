// One crossing of a modal deck, in the language that C++, CUDA and OpenCL C share.
//
// The includer defines MODES, the qualifiers ROUTINE and GLOBAL, the type Real (a float, or a
// vector of them) and its operations. Every rounding is spelt out, so devices with a fused
// multiply-add agree to the bit. It also defines these, which change no result:
//
//     BATCH                     steps that share one test for a peak and one reading of the shapes
//     UNROLLED, FULLY_UNROLLED  hints for loops
//     IN_REGISTERS              one for a loop that runs once, but whose index would keep a GPU's
//                               arrays in memory
//     ALIGNED(row)              a row of modes, with what is known of its address
//
// With time in steps, a mode obeys q'' + 2 zeta theta q' + theta^2 q = f. It advances by central
// differences whose coefficients are fitted to have the exact frequency, decay and static
// deflection (docs/method.md):
//
//     a = f - drag v - spring q;   v += a;   q += v
//
// The motion is this one times a gain of at most 1, which is applied only where a peak may be.
// Keeping the difference v, not the previous q, is what makes single precision enough.

// As Sweep::points_per_bay.
#define BAY 4

typedef struct {
  Real gain[MODES], drag[MODES], spring[MODES];
  Real q[MODES], v[MODES], a[MODES];
} Oscillators;

// With e = exp(theta (-zeta + i sqrt(1 - zeta^2))): drag = 1 - |e|^2 and spring = |1 - e|^2.
// The step keeps theta under 0.63, where these series are good to 3e-6.
ROUTINE void start(Oscillators* s, Real phase_step, Real damping, GLOBAL const float* ratios,
                   GLOBAL const float* extra_damping) {
  const Real one = splat(1.0F);
  IN_REGISTERS for (int m = 0; m < MODES; ++m) {
    const Real zeta = damping + splat(extra_damping[m]);
    const Real undamped_share = subtract_product(zeta, zeta, one);
    const Real theta = phase_step * splat(ratios[m]);
    const Real x = zeta * theta;
    Real decay_rate = subtract_product(x, splat(1.0F / 720), splat(1.0F / 120));  // (1 - |e|) / x
    decay_rate = subtract_product(x, decay_rate, splat(1.0F / 24));
    decay_rate = subtract_product(x, decay_rate, splat(1.0F / 6));
    decay_rate = subtract_product(x, decay_rate, splat(0.5F));
    decay_rate = subtract_product(x, decay_rate, one);
    const Real z = theta * theta * undamped_share;
    Real chord = subtract_product(z, splat(1.0F / 360), splat(1.0F / 12));
    chord = subtract_product(z, chord, one);  // 2 (1 - cos sqrt z) / z
    const Real decay = x * decay_rate;
    const Real damped = zeta * decay_rate;
    s->gain[m] = add_product(damped, damped, (one - decay) * undamped_share * chord);
    s->gain[m] = where_above(s->gain[m], one, one, s->gain[m]);
    s->spring[m] = s->gain[m] * theta * theta;
    s->drag[m] = decay * (splat(2.0F) - decay);
    s->q[m] = s->v[m] = s->a[m] = splat(0.0F);
  }
}

// No shape or gain is above 1, so no point's sum below can pass this, even by rounding.
ROUTINE Real bound(const Real* modal) {
  Real sum = magnitude(modal[0]);
  UNROLLED for (int m = 1; m < MODES; ++m) sum = sum + magnitude(modal[m]);
  return sum;
}

ROUTINE Real size_at(GLOBAL const float* shape, const Real* modal, int count) {
  shape = ALIGNED(shape);
  Real sums[BATCH];
  FULLY_UNROLLED for (int i = 0; i < count; ++i) sums[i] = splat(shape[0]) * modal[i * MODES];
  UNROLLED for (int m = 1; m < MODES; ++m) {
    FULLY_UNROLLED for (int i = 0; i < count; ++i) {
      sums[i] = add_product(splat(shape[m]), modal[i * MODES + m], sums[i]);
    }
  }
  Real most = magnitude(sums[0]);
  FULLY_UNROLLED for (int i = 1; i < count; ++i) most = larger(most, magnitude(sums[i]));
  return most;
}

// Sweep::set_shapes gives the order of the rows, of which the first holds the sags.
ROUTINE Real search_bays(Real peak, const Real* modal, int count, GLOBAL const float* shapes,
                         int points) {
  Real sag = splat(0.0F);
  FULLY_UNROLLED for (int i = 0; i < count; ++i) {
    Real sum = splat(0.0F);
    UNROLLED for (int m = 0; m < MODES; ++m) {
      sum = add_product(splat(shapes[m]), magnitude(modal[i * MODES + m]), sum);
    }
    sag = larger(sag, sum);
  }
  Real at_post = splat(0.0F);
  for (int p = 0; p < points; ++p) {
    const Real size = size_at(shapes + (size_t)(p + 1) * MODES, modal, count);
    peak = larger(peak, size);
    if (p > 0 && p % BAY != 1) continue;
    if (p > 0 && !any_above(larger(at_post, size) + sag, peak)) p += BAY - 1;
    at_post = size;
  }
  return peak;
}

// Raises the peak to the largest size that `count` rows of modal values give at any point.
// Most calls end at `most`, which no such size is above.
ROUTINE Real keep_peak(Real peak, Real most, const Real* rows, int count, const Real* gain,
                       GLOBAL const float* shapes, int points) {
  if (!any_above(most, peak)) return peak;
  Real modal[BATCH * MODES];
  UNROLLED for (int m = 0; m < MODES; ++m) {
    FULLY_UNROLLED for (int i = 0; i < count; ++i) modal[i * MODES + m] =
        gain[m] * rows[i * MODES + m];
  }
  if (points > BAY + 1) return search_bays(peak, modal, count, shapes, points);
  for (int p = 0; p < points; ++p) {
    shapes += MODES;
    peak = larger(peak, size_at(shapes, modal, count));
  }
  return peak;
}

ROUTINE Real keep_row(Real peak, const Real* row, const Real* gain, GLOBAL const float* shapes,
                      int points) {
  return keep_peak(peak, bound(row), row, 1, gain, shapes, points);
}

ROUTINE void advance_mode(Oscillators* s, int m, float force) {
  const Real driven = subtract_product(s->drag[m], s->v[m], splat(force));
  s->a[m] = subtract_product(s->spring[m], s->q[m], driven);
  s->v[m] = s->v[m] + s->a[m];
  s->q[m] = s->q[m] + s->v[m];
}

ROUTINE void advance(Oscillators* s, GLOBAL const float* force) {
  UNROLLED for (int m = 0; m < MODES; ++m) advance_mode(s, m, ALIGNED(force)[m]);
}

// The acceleration has a corner where an axle enters or leaves, and often peaks there, between
// two steps. The motion itself is smooth, so it can be traced back from the coming step.
ROUTINE void accelerate_at_corner(const Oscillators* s, GLOBAL const float* corner, Real* a) {
  const Real back = splat(corner[1]);
  UNROLLED for (int m = 0; m < MODES; ++m) {
    const Real v = subtract_product(back, s->a[m], s->v[m]);
    const Real q = subtract_product(back, s->v[m], s->q[m]);
    const Real driven = subtract_product(s->drag[m], v, splat(corner[2 + m]));
    a[m] = subtract_product(s->spring[m], q, driven);
  }
}

// Above zero if free vibration may yet pass either peak. Without a force, each step takes the share
// `drag` from spring q^2 + (drag - spring) q v + (1 - drag) v^2, which so bounds all later motion.
ROUTINE Real headroom(const Oscillators* s, Real top_q, Real top_a) {
  const Real one = splat(1.0F);
  Real most_q = splat(0.0F);
  Real most_a = splat(0.0F);
  IN_REGISTERS for (int m = 0; m < MODES; ++m) {
    const Real kept = one - s->drag[m];
    const Real tilt = splat(0.5F) * (s->drag[m] - s->spring[m]);
    const Real speed = add_product(tilt, s->q[m], kept * s->v[m]);
    const Real stiffness = subtract_product(tilt, tilt, kept * s->spring[m]);
    // A mode that is idle or overdamped has no stiffness here. One that moves is then unbounded.
    const Real swing = speed * speed / larger(stiffness, splat(1e-36F));
    const Real size = root(add_product(s->q[m], s->q[m], swing));
    most_q = most_q + size;
    most_a = most_a + size * s->spring[m] / kept;
  }
  const Real rounding = splat(1.01F);
  return larger(most_q * rounding - top_q, most_a * rounding - top_a);
}

ROUTINE void run_crossing(Real phase_step, Real damping, GLOBAL const float* ratios,
                          GLOBAL const float* extra_damping, GLOBAL const float* shapes, int points,
                          GLOBAL const float* table, int steps, int corners, Real* displacement,
                          Real* acceleration) {
  Oscillators s;
  start(&s, phase_step, damping, ratios, extra_damping);
  Real top_q = splat(0.0F);
  Real top_a = splat(0.0F);

  GLOBAL const float* force = table;
  GLOBAL const float* corner = table + (size_t)steps * MODES;
  int row = 0;
  for (int c = 0; c < corners; ++c, corner += MODES + 2) {
    const int next = (int)corner[0];
    Real before = bound(s.q);
    for (; row + BATCH <= next; row += BATCH) {
      Real q[BATCH * MODES];
      Real a[BATCH * MODES];
      UNROLLED for (int m = 0; m < MODES; ++m) {
        FULLY_UNROLLED for (int i = 0; i < BATCH; ++i) {
          advance_mode(&s, m, ALIGNED(force)[i * MODES + m]);
          q[i * MODES + m] = s.q[m];
          a[i * MODES + m] = s.a[m];
        }
      }
      force += (size_t)BATCH * MODES;
      Real most_a = bound(a);
      FULLY_UNROLLED for (int i = 1; i < BATCH; ++i) most_a = larger(most_a, bound(&a[i * MODES]));
      // Between its ends, a displacement leaves their chord by no more than its acceleration lets
      // it. The last factor covers rounding.
      const Real after = bound(s.q);
      const Real most_q =
          add_product(splat(BATCH * BATCH / 8.0F), most_a, larger(before, after)) * splat(1.00001F);
      before = after;
      top_q = keep_peak(top_q, most_q, q, BATCH, s.gain, shapes, points);
      top_a = keep_peak(top_a, most_a, a, BATCH, s.gain, shapes, points);
    }
    for (; row < next; ++row, force += MODES) {
      advance(&s, force);
      top_q = keep_row(top_q, s.q, s.gain, shapes, points);
      top_a = keep_row(top_a, s.a, s.gain, shapes, points);
    }
    Real a[MODES];
    accelerate_at_corner(&s, corner, a);
    top_a = keep_row(top_a, a, s.gain, shapes, points);
  }

  // The last corner is the train's exit. Three periods of free vibration follow, and a lane
  // that has had them rests while its neighbours finish.
  const Real three_periods = splat(18.849556F);
  Real phase = splat(0.0F);
  for (int free_step = 1; any_above(three_periods, phase); ++free_step) {
    if (free_step == 2 && !any_above(headroom(&s, top_q, top_a), splat(0.0F))) break;
    advance(&s, force);
    top_q = where_above(three_periods, phase, keep_row(top_q, s.q, s.gain, shapes, points), top_q);
    top_a = where_above(three_periods, phase, keep_row(top_a, s.a, s.gain, shapes, points), top_a);
    force = table + (size_t)(steps - 1) * MODES;
    phase = phase_step * splat((float)free_step);
  }
  *displacement = top_q;
  *acceleration = top_a;
}
