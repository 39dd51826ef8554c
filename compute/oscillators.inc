// The modes of a deck, step by step, in the language that C++, CUDA and OpenCL C share.
//
// The includer defines MODES, the qualifiers ROUTINE and GLOBAL, the type Real (a number, or a
// vector of them) and its operations. Every rounding is spelt out, so devices with a fused
// multiply-add agree to the bit. It also defines these, which change no result:
//
//     APART                     a ROUTINE that is too large to gain from being inlined
//     UNROLLED, FULLY_UNROLLED  hints for loops
//     ROLLED                    one for a loop that seldom runs
//     EACH_STEP                 one for a loop over the steps of a stretch
//     IN_REGISTERS              one for a loop whose index would keep a GPU's arrays in memory
//     ALIGNED(row)              a row of modes, with what is known of its address
//
// With time in steps, a mode obeys q'' + 2 zeta theta q' + theta^2 q = f. It advances by central
// differences whose coefficients are fitted to have the exact frequency, decay and static
// deflection (docs/method.md):
//
//     a = f - damping v - stiffness q;   v += a;   q += v
//
// The motion is this one times a gain of at most 1, which is applied only where a peak may be.
// Keeping the difference v, not the previous q, is what makes single precision enough.

typedef struct {
  Real gain[MODES], damping[MODES], stiffness[MODES];
  Real q[MODES], v[MODES], a[MODES];
} Oscillators;

// With e = exp(theta (-zeta + i sqrt(1 - zeta^2))): damping = 1 - |e|^2 and stiffness = |1 - e|^2.
// The step keeps theta under 0.63, where these series are good to 3e-6.
ROUTINE void start(Oscillators* s, Real phase_step, Real damping_ratio, GLOBAL const float* ratios,
                   GLOBAL const float* extra_damping) {
  const Real one = splat(1.0F);
  IN_REGISTERS for (int m = 0; m < MODES; ++m) {
    const Real zeta = damping_ratio + splat(extra_damping[m]);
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
    s->stiffness[m] = s->gain[m] * theta * theta;
    s->damping[m] = decay * (splat(2.0F) - decay);
    s->q[m] = s->v[m] = s->a[m] = splat(0.0F);
  }
}

// Gives the acceleration.
ROUTINE Real take_step(Real damping, Real stiffness, float force, Real* q, Real* v) {
  const Real a = subtract_product(stiffness, *q, subtract_product(damping, *v, splat(force)));
  *v = *v + a;
  *q = *q + *v;
  return a;
}

ROUTINE void advance_mode(Oscillators* s, int m, float force) {
  s->a[m] = take_step(s->damping[m], s->stiffness[m], force, &s->q[m], &s->v[m]);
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
    const Real driven = subtract_product(s->damping[m], v, splat(corner[2 + m]));
    a[m] = subtract_product(s->stiffness[m], q, driven);
  }
}

// Above zero if free vibration may yet pass either peak. Without a force, each step takes the share
// `damping` from stiffness q^2 + (damping - stiffness) q v + (1 - damping) v^2, which so bounds all
// later motion.
ROUTINE Real headroom(const Oscillators* s, Real top_q, Real top_a) {
  const Real one = splat(1.0F);
  Real max_q = splat(0.0F);
  Real max_a = splat(0.0F);
  IN_REGISTERS for (int m = 0; m < MODES; ++m) {
    const Real kept = one - s->damping[m];
    const Real tilt = splat(0.5F) * (s->damping[m] - s->stiffness[m]);
    const Real speed = add_product(tilt, s->q[m], kept * s->v[m]);
    const Real reduced = subtract_product(tilt, tilt, kept * s->stiffness[m]);
    // A mode that is idle or overdamped has no stiffness here. One that moves is then unbounded.
    const Real swing = speed * speed / larger(reduced, splat(1e-36F));
    const Real size = root(add_product(s->q[m], s->q[m], swing));
    max_q = max_q + size;
    max_a = max_a + size * s->stiffness[m] / kept;
  }
  const Real rounding = splat(1.01F);
  return larger(max_q * rounding - top_q, max_a * rounding - top_a);
}
