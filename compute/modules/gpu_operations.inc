// The operations of the kernels on one float, for CUDA and OpenCL. CUDA defines OpenCL's names.

typedef float Real;

#define EACH_STEP FULLY_UNROLLED
#define ROLLED _Pragma("unroll 1")

ROUTINE Real splat(float x) { return x; }
ROUTINE Real add_product(Real a, Real b, Real c) { return fma(a, b, c); }
ROUTINE Real subtract_product(Real a, Real b, Real c) { return fma(-a, b, c); }
ROUTINE Real magnitude(Real x) { return fabs(x); }
ROUTINE Real root(Real x) { return sqrt(x); }
ROUTINE Real larger(Real a, Real b) { return fmax(a, b); }
ROUTINE Real smaller(Real a, Real b) { return fmin(a, b); }
ROUTINE bool any_above(Real a, Real b) { return a > b; }
ROUTINE Real where_above(Real a, Real b, Real yes, Real no) { return a > b ? yes : no; }

// Raises a peak that several threads share. From zero up, floats have the order of their bits.
#define RAISE(SPACE, peak, size) atomic_max((SPACE int*)(peak), as_int(size))

#define APART ROUTINE
#define STRIDE 32  // a tile's
ROUTINE Real fetch(GLOBAL const float* rows, int row) { return rows[row * STRIDE]; }
ROUTINE float first_lane(Real x) { return x; }
ROUTINE void put(GLOBAL float* rows, int row, Real x) { rows[row * STRIDE] = x; }

typedef GLOBAL const unsigned char* Phases;
ROUTINE Real pick(GLOBAL const float* table, Phases phases, int byte) {
  return table[phases[byte]];
}
