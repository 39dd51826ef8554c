// Haar's transform as compute/haar.hpp has it, for CUDA and OpenCL. It follows gpu_algebra.inc.

#define HAAR_TILE 4096
#define HAAR_PAIRS (HAAR_TILE / 2 / GROUP_SIZE)  // of each thread, at the first level
#define HAAR_SUMS(level) (between + ((level) % 2 ? 0 : HAAR_TILE / 2))

// A thread asks for all its values before it uses one, which keeps the memory busy.
GENERIC KERNEL split_kernel(long length, int levels, int has_details, Number scale,
                            GLOBAL const Number* signal, GLOBAL Number* coefficients) {
  SHARED Number between[3 * HAAR_TILE / 4];
  const long first = GROUP * HAAR_TILE;
  const int size = length - first < HAAR_TILE ? length - first : HAAR_TILE;
  Number left[HAAR_PAIRS];
  Number right[HAAR_PAIRS];
  for (int k = 0; k < HAAR_PAIRS; ++k) {
    const int i = THREAD + k * GROUP_SIZE;
    left[k] = i < size / 2 ? signal[first + 2 * i] : 0;
    right[k] = i < size / 2 ? signal[first + 2 * i + 1] : 0;
  }
  for (int k = 0; k < HAAR_PAIRS; ++k) {
    const int i = THREAD + k * GROUP_SIZE;
    HAAR_SUMS(1)[i] = (left[k] + right[k]) * scale;
    if (has_details && i < size / 2)
      coefficients[(length + first) / 2 + i] = (left[k] - right[k]) * scale;
  }
  for (int level = 2; level <= levels; ++level) {
    BARRIER;
    for (int i = THREAD; i < size >> level; i += GROUP_SIZE) {
      const Number a = HAAR_SUMS(level - 1)[2 * i];
      const Number b = HAAR_SUMS(level - 1)[2 * i + 1];
      HAAR_SUMS(level)[i] = (a + b) * scale;
      if (has_details) coefficients[((length + first) >> level) + i] = (a - b) * scale;
    }
  }
  for (int i = THREAD; i < size >> levels; i += GROUP_SIZE)
    coefficients[(first >> levels) + i] = HAAR_SUMS(levels)[i];
}

GENERIC KERNEL merge_kernel(long length, int levels, int has_details, Number scale,
                            GLOBAL Number* signal, GLOBAL const Number* coefficients) {
  SHARED Number between[3 * HAAR_TILE / 4];
  const long first = GROUP * HAAR_TILE;
  const int size = length - first < HAAR_TILE ? length - first : HAAR_TILE;
  Number finest[HAAR_PAIRS];
  for (int k = 0; k < HAAR_PAIRS; ++k) {
    const int i = THREAD + k * GROUP_SIZE;
    finest[k] = has_details && i < size / 2 ? coefficients[(length + first) / 2 + i] : 0;
  }
  for (int i = THREAD; i < size >> levels; i += GROUP_SIZE)
    HAAR_SUMS(levels)[i] = coefficients[(first >> levels) + i];
  for (int level = levels; level > 1; --level) {
    for (int i = THREAD; i < size >> level; i += GROUP_SIZE) {
      const Number sum = HAAR_SUMS(level)[i];
      const Number detail = has_details ? coefficients[((length + first) >> level) + i] : 0;
      HAAR_SUMS(level - 1)[2 * i] = (sum + detail) * scale;
      HAAR_SUMS(level - 1)[2 * i + 1] = (sum - detail) * scale;
    }
    BARRIER;
  }
  for (int k = 0; k < HAAR_PAIRS; ++k) {
    const int i = THREAD + k * GROUP_SIZE;
    if (i >= size / 2) continue;
    signal[first + 2 * i] = (HAAR_SUMS(1)[i] + finest[k]) * scale;
    signal[first + 2 * i + 1] = (HAAR_SUMS(1)[i] - finest[k]) * scale;
  }
}
