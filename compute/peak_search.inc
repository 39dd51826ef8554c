// The search of the deck's points for a peak, in a few rows of modal values. It follows
// oscillators.inc.

// As in Sweep, which also gives the order of the shapes.
#define POINT_GROUP 4
#define POINT_REGION 33
#define REGIONS(points) (((points) + POINT_REGION - 1) / POINT_REGION)
// The most rows that share one test for a peak, and one reading of the shapes.
#define BATCH 4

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

// Four sums advance together, so that none waits for its own last term.
ROUTINE Real weighted_sum(GLOBAL const float* weights, const Real* sizes) {
  weights = ALIGNED(weights);
  Real sums[4] = {splat(0.0F), splat(0.0F), splat(0.0F), splat(0.0F)};
  UNROLLED for (int m = 0; m < MODES; m += 4) {
    FULLY_UNROLLED for (int j = 0; j < (MODES < 4 ? MODES : 4); ++j) {
      if (MODES % 4 == 0 || m + j < MODES)
        sums[j] = add_product(splat(weights[m + j]), sizes[m + j], sums[j]);
    }
  }
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

// Whether a region may pass the peak, if no mode passes its size. If so, it gives the most that a
// point of the region lies off the chord of its group.
ROUTINE bool may_reach(Real peak, const Real* sizes, GLOBAL const float* shapes, int points,
                       int first, Real* chord_error) {
  GLOBAL const float* largest = shapes + (size_t)(points + first / POINT_REGION * 2) * MODES;
  if (!any_above(weighted_sum(largest, sizes), peak)) return false;
  *chord_error = weighted_sum(largest + MODES, sizes);
  return true;
}

#define EACH_GROUP(first, coarse, end)                                             \
  for (int coarse = (first), end = coarse + 1,                                     \
           stop = coarse + POINT_REGION < points ? coarse + POINT_REGION : points; \
       coarse < stop; coarse = end, end = end + POINT_GROUP < stop ? end + POINT_GROUP : stop)

// Whether a group may pass the peak. Its far coarse point, of this size, becomes the near one of
// the next.
ROUTINE bool may_hold(Real peak, Real size, Real chord_error, Real* at_coarse) {
  const Real most = larger(*at_coarse, size) + chord_error;
  *at_coarse = size;
  return any_above(most, peak);
}

ROUTINE Real search_groups(Real peak, const Real* modal, int count, GLOBAL const float* shapes,
                           int points) {
  Real sizes[MODES];
  UNROLLED for (int m = 0; m < MODES; ++m) {
    sizes[m] = magnitude(modal[m]);
    FULLY_UNROLLED for (int i = 1; i < count; ++i) sizes[m] =
        larger(sizes[m], magnitude(modal[i * MODES + m]));
  }
  for (int first = 0; first < points; first += POINT_REGION) {
    Real chord_error;
    if (!may_reach(peak, sizes, shapes, points, first, &chord_error)) continue;
    Real at_coarse = splat(0.0F);
    EACH_GROUP(first, coarse, end) {
      for (int p = coarse; p < end; ++p) {
        const Real size = size_at(shapes + (size_t)p * MODES, modal, count);
        peak = larger(peak, size);
        if (p == coarse && !may_hold(peak, size, chord_error, &at_coarse)) break;
      }
    }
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
  if (points > POINT_GROUP + 1) return search_groups(peak, modal, count, shapes, points);
  for (int p = 0; p < points; ++p, shapes += MODES)
    peak = larger(peak, size_at(shapes, modal, count));
  return peak;
}

ROUTINE Real keep_row(Real peak, const Real* row, const Real* gain, GLOBAL const float* shapes,
                      int points) {
  return keep_peak(peak, bound(row), row, 1, gain, shapes, points);
}
