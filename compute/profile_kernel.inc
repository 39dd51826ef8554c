// A track's profile, in the language that C++, CUDA and OpenCL C share. It is made where it is
// used, since sending it would take longer than a crossing does.
//
// The includer defines what vehicle_kernel.inc needs, the type Phases, which leads to each lane's
// bytes, and `pick`, which gives the entries of a table that one of those bytes names.

// Hartley's transform, in place, of rows in bit-reversed order.
ROUTINE void transform(GLOBAL float* rows, int count, GLOBAL const float* cosines) {
  for (int length = 1; length < count; length *= 2) {
    const int turn = count / (2 * length);
    for (GLOBAL float* low = rows; low < rows + count * STRIDE; low += 2 * length * STRIDE) {
      GLOBAL float* high = low + length * STRIDE;
      for (int k = 0; 2 * k <= length; ++k) {
        const int mirror = (length - k) & (length - 1);
        const Real cosine = splat(cosines[k * turn]);
        const Real sine = splat(cosines[count / 4 - k * turn]);
        const Real own = fetch(low, k);
        const Real other = fetch(low, mirror);
        const Real a = fetch(high, k);
        const Real b = fetch(high, mirror);
        const Real to_other = subtract_product(b, cosine, a * sine);
        const Real to_own = add_product(a, cosine, b * sine);
        put(low, mirror, other + to_other);
        put(high, mirror, other - to_other);
        put(low, k, own + to_own);  // last, for a row that is its own mirror
        put(high, k, own - to_own);
      }
    }
  }
}

ROUTINE int reversed(int row, int count) {
  int result = 0;
  for (int bit = 1; bit < count; bit *= 2) result = 2 * result + ((row & bit) != 0 ? 1 : 0);
  return result;
}

// Fills in a Profile's slopes: the measured ones, or those that a ProfileDrawer would give.
ROUTINE void lay_profile(RidePlan plan, GLOBAL const float* shared, Phases phases,
                         GLOBAL float* slopes) {
  GLOBAL const float* given = shared + plan.profile;
  for (int row = 0; row < plan.cells; ++row) {
    put(slopes, row, splat(plan.harmonics == 0 ? given[row] : 0.0F));
  }
  if (plan.harmonics > 0) {
    GLOBAL const float* circle = given + plan.harmonics;
    for (int harmonic = 1; harmonic < plan.harmonics; ++harmonic) {
      const Real amplitude = splat(given[harmonic]);
      put(slopes, reversed(harmonic, plan.cells), amplitude * pick(circle + 64, phases, harmonic));
      put(slopes, reversed(plan.cells - harmonic, plan.cells),
          amplitude * pick(circle, phases, harmonic));
    }
    transform(slopes, plan.cells, circle + CIRCLE);
  }
  put(slopes, plan.cells, fetch(slopes, 0));
  put(slopes, plan.cells + 1, fetch(slopes, 1));
}
