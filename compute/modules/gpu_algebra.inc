// Our own kernels of dense algebra, for CUDA and OpenCL. A group is a row of GROUP_SIZE threads.

#define GROUP_SIZE 256
#define RUN 8192  // the entries of a column that one group takes at a time

// Groups take the runs of each column, and then the next column's.
GENERIC KERNEL assign_kernel(PLAN plan, GLOBAL const Number* a, GLOBAL const Number* b,
                             GLOBAL const Number* c, GLOBAL const Number* d,
                             GLOBAL Number* result) {
  const long runs = (plan.rows + RUN - 1) / RUN;
  const long j = GROUP / runs;
  const long first = GROUP % runs * RUN;
  for (long i = first + THREAD; i < first + RUN && i < plan.rows; i += GROUP_SIZE)
    result[place(plan.steps[4], i, j)] = entry(&plan, i, j, a, b, c, d);
}

GENERIC KERNEL sum_kernel(PLAN plan, GLOBAL const Number* a, GLOBAL const Number* b,
                          GLOBAL const Number* c, GLOBAL const Number* d, GLOBAL Number* parts) {
  SHARED Number sums[GROUP_SIZE];
  const long runs = (plan.rows + RUN - 1) / RUN;
  const long j = GROUP / runs;
  const long first = GROUP % runs * RUN;
  Number sum = 0;
  for (long i = first + THREAD; i < first + RUN && i < plan.rows; i += GROUP_SIZE)
    sum += entry(&plan, i, j, a, b, c, d);
  sums[THREAD] = sum;
  for (int apart = GROUP_SIZE / 2; apart > 0; apart /= 2) {
    BARRIER;
    if (THREAD < apart) sums[THREAD] += sums[THREAD + apart];
  }
  if (THREAD == 0) parts[GROUP] = sums[0];
}

// A group moves the entries of one column. From `first` on, `rows` has a target and a source for
// each move.
#define MOST_MOVES 1024
GENERIC KERNEL move_kernel(GLOBAL Number* a, struct Steps steps, GLOBAL const int* rows, int first,
                           int count) {
  SHARED Number moved[MOST_MOVES];
  for (int i = THREAD; i < count; i += GROUP_SIZE)
    moved[i] = a[place(steps, rows[first + 2 * i + 1], GROUP)];
  BARRIER;
  for (int i = THREAD; i < count; i += GROUP_SIZE)
    a[place(steps, rows[first + 2 * i], GROUP)] = moved[i];
}

GENERIC KERNEL take_kernel(GLOBAL const Number* from, struct Steps from_steps,
                           GLOBAL const int* columns, long rows, GLOBAL Number* to,
                           struct Steps to_steps) {
  const long runs = (rows + RUN - 1) / RUN;
  const long j = GROUP / runs;
  const long first = GROUP % runs * RUN;
  const long taken = columns[j];
  for (long i = first + THREAD; i < first + RUN && i < rows; i += GROUP_SIZE)
    to[place(to_steps, i, j)] = from[place(from_steps, i, taken)];
}

// c = a b, with a thread for each entry, which reads all that it needs from the device's memory.
GENERIC KERNEL naive_kernel(long m, long n, long k, GLOBAL const Number* a, GLOBAL const Number* b,
                            GLOBAL Number* c) {
  const long at = GROUP * GROUP_SIZE + THREAD;
  if (at >= m * n) return;
  GLOBAL const Number* row = a + at % m;
  GLOBAL const Number* column = b + at / m * k;
  Number sum = 0;
  for (long l = 0; l < k; ++l) sum = fma(row[l * m], column[l], sum);
  c[at] = sum;
}

// The same, with a group for each tile of c and 4 by 4 entries for each thread. The group reads
// each slice of a and b once, into the memory that it shares.
#define TILE 64
#define SLICE 16
GENERIC KERNEL tiled_kernel(long m, long n, long k, GLOBAL const Number* a, GLOBAL const Number* b,
                            GLOBAL Number* c) {
  SHARED Number left[SLICE][TILE];
  SHARED Number right[TILE][SLICE + 1];
  const long tiles = (m + TILE - 1) / TILE;
  const long row = GROUP % tiles * TILE;
  const long column = GROUP / tiles * TILE;
  const int x = THREAD % 16;
  const int y = THREAD / 16;
  Number sums[4][4] = {{0}};
  for (long first = 0; first < k; first += SLICE) {
    for (int s = 0; s < TILE; s += 16) {
      const long i = row + x + s;
      const long j = column + y + s;
      left[y][x + s] = i < m && first + y < k ? a[i + (first + y) * m] : 0;
      right[y + s][x] = j < n && first + x < k ? b[first + x + j * k] : 0;
    }
    BARRIER;
    for (int l = 0; l < SLICE; ++l) {
      for (int s = 0; s < 4; ++s) {
        for (int t = 0; t < 4; ++t)
          sums[s][t] = fma(left[l][x + 16 * s], right[y + 16 * t][l], sums[s][t]);
      }
    }
    BARRIER;
  }
  for (int s = 0; s < 4; ++s) {
    for (int t = 0; t < 4; ++t) {
      const long i = row + x + 16 * s;
      const long j = column + y + 16 * t;
      if (i < m && j < n) c[i + j * m] = sums[s][t];
    }
  }
}
