// The search of the deck's points for a peak, in a few rows of modal values. It follows
// oscillators.inc.

// As Sweep::points_per_group.
#define POINT_GROUP 4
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

// Sweep::set_shapes gives the order of the shapes: the chord errors, the first point, and then each
// group with its far coarse point first.
#define EACH_GROUP(coarse, end)                  \
  for (int coarse = 0, end = 1; coarse < points; \
       coarse = end, end = end + POINT_GROUP < points ? end + POINT_GROUP : points)

// Whether a group may pass the peak. Its far coarse point, of this size, becomes the near one of
// the next.
ROUTINE bool may_hold(Real peak, Real size, Real chord_error, Real* at_coarse) {
  const Real most = larger(*at_coarse, size) + chord_error;
  *at_coarse = size;
  return any_above(most, peak);
}

ROUTINE Real search_groups(Real peak, const Real* modal, int count, GLOBAL const float* shapes,
                           int points) {
  Real chord_error = splat(0.0F);
  FULLY_UNROLLED for (int i = 0; i < count; ++i) {
    Real sum = splat(0.0F);
    UNROLLED for (int m = 0; m < MODES; ++m) {
      sum = add_product(splat(shapes[m]), magnitude(modal[i * MODES + m]), sum);
    }
    chord_error = larger(chord_error, sum);
  }
  Real at_coarse = splat(0.0F);
  EACH_GROUP(coarse, end) {
    for (int p = coarse; p < end; ++p) {
      const Real size = size_at(shapes + (size_t)(p + 1) * MODES, modal, count);
      peak = larger(peak, size);
      if (p == coarse && !may_hold(peak, size, chord_error, &at_coarse)) break;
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
