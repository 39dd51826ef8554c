// A stretch of steps of many modes, searched as one. It follows peak_search.inc.
//
// Over a stretch each mode stays near a straight line in time, and so does their sum at a point.
// Two sums there tell whether any of its steps can hold a peak. Few can, and only for those are
// the steps taken again and summed one by one. The peaks are those of a search of every step.

#define STRETCH 16
// Modes that advance together, so that none waits for its own last step.
#define ABREAST (MODES % 4 ? MODES : 4)

typedef struct {
  Real q[MODES], v[MODES];  // before it
  GLOBAL const float* force;
  int stride, steps;  // of its rows of force
} Stretch;

// The lines of a stretch's displacements or accelerations, with their gain.
typedef struct {
  Real middle[MODES], swing[MODES];  // a line runs from their difference to their sum
  Real sizes[MODES];                 // which no step passes
  Real miss;                         // the most that a point strays from the lines' sum
  Real most;                         // the sum of the sizes
} Trend;

ROUTINE void add_line(Trend* trend, int m, Real middle, Real swing, Real miss, Real gain) {
  const Real size = gain * (magnitude(middle) + magnitude(swing) + miss);
  const Real rounding = splat(1e-4F) * size;
  trend->middle[m] = gain * middle;
  trend->swing[m] = gain * swing;
  trend->miss = trend->miss + add_product(gain, miss, rounding);
  trend->most = trend->most + size + rounding;
  trend->sizes[m] = size;
}

ROUTINE void trace_group(Oscillators* s, const Stretch* stretch, int first, Trend* of_q,
                         Trend* of_a) {
  Real q[ABREAST];
  Real v[ABREAST];
  Real last[ABREAST];
  Real a[STRETCH][ABREAST];
  FULLY_UNROLLED for (int j = 0; j < ABREAST; ++j) {
    q[j] = stretch->q[first + j];
    v[j] = stretch->v[first + j];
    last[j] = a[0][j] = splat(0.0F);
  }
  EACH_STEP for (int i = 0; i < STRETCH; ++i) {
    if (i >= stretch->steps) break;
    GLOBAL const float* force = ALIGNED(stretch->force + i * stretch->stride + first);
    FULLY_UNROLLED for (int j = 0; j < ABREAST; ++j) {
      last[j] = a[i][j] =
          take_step(s->damping[first + j], s->stiffness[first + j], force[j], &q[j], &v[j]);
    }
  }

  // The acceleration's line is its chord, moved to the middle of what it misses.
  const float per_step = 1.0F / (float)(stretch->steps > 1 ? stretch->steps - 1 : 1);
  Real rise[ABREAST];
  Real low[ABREAST];
  Real high[ABREAST];
  FULLY_UNROLLED for (int j = 0; j < ABREAST; ++j) {
    rise[j] = (last[j] - a[0][j]) * splat(per_step);
    low[j] = high[j] = a[0][j];
  }
  EACH_STEP for (int i = 1; i < STRETCH - 1; ++i) {
    if (i >= stretch->steps) break;
    FULLY_UNROLLED for (int j = 0; j < ABREAST; ++j) {
      const Real level = subtract_product(splat((float)i), rise[j], a[i][j]);
      low[j] = smaller(low[j], level);
      high[j] = larger(high[j], level);
    }
  }

  // Under a steady acceleration, a displacement leaves its chord by twice `bend` times that.
  const Real bend = splat((float)(stretch->steps * stretch->steps) / 16);
  const Real one_half = splat(0.5F);
  FULLY_UNROLLED for (int j = 0; j < ABREAST; ++j) {
    const int m = first + j;
    const Real swing = one_half * (last[j] - a[0][j]);
    const Real middle = add_product(one_half, low[j] + high[j], swing);
    const Real miss = one_half * (high[j] - low[j]);
    add_line(of_a, m, middle, swing, miss, s->gain[m]);
    const Real travel = one_half * (q[j] - stretch->q[m]);
    add_line(of_q, m, subtract_product(bend, middle, stretch->q[m] + travel), travel,
             bend * add_product(splat(2.0F), magnitude(swing) + miss, magnitude(middle)),
             s->gain[m]);
    s->q[m] = q[j];
    s->v[m] = v[j];
    s->a[m] = last[j];
  }
}

// No step of the stretch gives the point a larger size.
ROUTINE Real reach_at(GLOBAL const float* shape, const Trend* trend) {
  shape = ALIGNED(shape);
  Real middle[2] = {splat(0.0F), splat(0.0F)};
  Real swing[2] = {splat(0.0F), splat(0.0F)};
  UNROLLED for (int m = 0; m + 1 < MODES; m += 2) {
    FULLY_UNROLLED for (int j = 0; j < 2; ++j) {
      middle[j] = add_product(splat(shape[m + j]), trend->middle[m + j], middle[j]);
      swing[j] = add_product(splat(shape[m + j]), trend->swing[m + j], swing[j]);
    }
  }
  return magnitude(middle[0] + middle[1]) + magnitude(swing[0] + swing[1]) + trend->miss;
}

// Takes the steps again, and gives their rows with their gain. Those that a short stretch lacks
// are zero.
ROUTINE void retrace(const Oscillators* s, const Stretch* stretch, bool of_a, Real* rows) {
  IN_REGISTERS for (int first = 0; first < MODES; first += ABREAST) {
    Real q[ABREAST];
    Real v[ABREAST];
    FULLY_UNROLLED for (int j = 0; j < ABREAST; ++j) {
      q[j] = stretch->q[first + j];
      v[j] = stretch->v[first + j];
    }
    ROLLED for (int i = 0; i < stretch->steps; ++i) {
      GLOBAL const float* force = ALIGNED(stretch->force + i * stretch->stride + first);
      FULLY_UNROLLED for (int j = 0; j < ABREAST; ++j) {
        const int m = first + j;
        const Real a = take_step(s->damping[m], s->stiffness[m], force[j], &q[j], &v[j]);
        rows[i * MODES + m] = s->gain[m] * (of_a ? a : q[j]);
      }
    }
  }
  ROLLED for (int i = stretch->steps * MODES; i % (BATCH * MODES) != 0; ++i) rows[i] = splat(0.0F);
}

ROUTINE Real size_in(GLOBAL const float* shape, const Real* rows, int steps) {
  Real size = splat(0.0F);
  ROLLED for (int i = 0; i < steps; i += BATCH) size =
      larger(size, size_at(shape, rows + i * MODES, BATCH));
  return size;
}

ROUTINE Real keep_stretch(Real peak, const Oscillators* s, const Stretch* stretch,
                          const Trend* trend, bool of_a, GLOBAL const float* shapes, int points) {
  if (!any_above(trend->most, peak)) return peak;
  Real rows[STRETCH * MODES];
  bool retraced = false;
  for (int first = 0; first < points; first += POINT_REGION) {
    Real chord_error;
    if (!may_reach(peak, trend->sizes, shapes, points, first, &chord_error)) continue;
    Real at_coarse = splat(0.0F);
    EACH_GROUP(first, coarse, end) {
      for (int p = coarse; p < end; ++p) {
        GLOBAL const float* shape = shapes + (size_t)p * MODES;
        Real size = reach_at(shape, trend);
        if (any_above(size, peak)) {
          if (!retraced) retrace(s, stretch, of_a, rows);
          retraced = true;
          size = size_in(shape, rows, stretch->steps);
          peak = larger(peak, size);
        }
        if (p == coarse && !may_hold(peak, size, chord_error, &at_coarse)) break;
      }
    }
  }
  return peak;
}

APART void run_stretch(Oscillators* s, GLOBAL const float* force, int stride, int steps,
                       GLOBAL const float* shapes, int points, Real* top_q, Real* top_a) {
  Stretch stretch;
  stretch.force = force;
  stretch.stride = stride;
  stretch.steps = steps;
  Trend of_q;
  Trend of_a;
  of_q.miss = of_q.most = of_a.miss = of_a.most = splat(0.0F);
  IN_REGISTERS for (int first = 0; first < MODES; first += ABREAST) {
    FULLY_UNROLLED for (int m = first; m < first + ABREAST; ++m) {
      stretch.q[m] = s->q[m];
      stretch.v[m] = s->v[m];
    }
    trace_group(s, &stretch, first, &of_q, &of_a);
  }
  *top_q = keep_stretch(*top_q, s, &stretch, &of_q, false, shapes, points);
  *top_a = keep_stretch(*top_a, s, &stretch, &of_a, true, shapes, points);
}
