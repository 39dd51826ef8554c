// Banks of filters as compute/stream.hpp has them, for C++, CUDA and OpenCL.
// Each sum has one order, so every device gives the same bits, however a signal is cut into tiles.

struct FilterPlan {
  long rows, pairs;  // of the output, whose columns are made two at a time
  long channels, taps;
  struct Steps in, out;
};

// One pair of columns in LANES rows, which on the host are the lanes of its vectors.
IN_LANES ROUTINE void filter_rows(struct FilterPlan plan, long row, long pair,
                                  GLOBAL const Number* weights, GLOBAL const Number* in,
                                  GLOBAL Number* out) {
  const long each = plan.channels * plan.taps;
  Number first[LANES] = {0};
  Number second[LANES] = {0};
  for (long channel = 0; channel < plan.channels; ++channel) {
    GLOBAL const Number* weight = weights + 2 * pair * each + channel * plan.taps;
    GLOBAL const Number* value = in + place(plan.in, row, channel);
    for (long tap = 0; tap < plan.taps; ++tap) {
      // As one loop, GCC would jam two taps into it, and run out of registers.
      for (int lane = 0; lane < LANES; ++lane)
        first[lane] += weight[tap] * value[(tap + lane) * plan.in.down];
      for (int lane = 0; lane < LANES; ++lane)
        second[lane] += weight[each + tap] * value[(tap + lane) * plan.in.down];
    }
  }
  for (int lane = 0; lane < LANES; ++lane) {
    out[place(plan.out, row + lane, 2 * pair)] = first[lane];
    out[place(plan.out, row + lane, 2 * pair + 1)] = second[lane];
  }
}

// Of that many complex numbers, each a real and an imaginary part.
GENERIC ROUTINE Number largest_modulus(GLOBAL const Number* parts, long count) {
  Number largest = 0;
  for (long i = 0; i < count; ++i) {
    const Number square = parts[2 * i] * parts[2 * i] + parts[2 * i + 1] * parts[2 * i + 1];
    largest = square > largest ? square : largest;
  }
  return (Number)sqrt(largest);
}
