// The search of a stretch by a team of threads, for CUDA and OpenCL. It follows stretch_kernel.inc.
//
// One thread's registers cannot hold many modes. So each member of a team steps MODES of the WIDTH
// modes, and posts their lines on a board. With the lines of all, it then tests its own patches of
// probes (gpu_probes.hpp). What the lines leave in doubt, the team settles step by step.
//
// The includer defines the qualifier LOCAL, and BARRIER and THREAD for a group of THREADS threads.

#define MEMBERS (WIDTH / MODES)
#define TEAMS (THREADS / MEMBERS)
#define MEMBER (THREAD / TEAMS)
#define TEAM (THREAD % TEAMS)
// As in Probes: the most in a patch, and its pairs of rows.
#define PROBES (POINT_REGION / POINT_GROUP + 1)
#define PAIRS ((PROBES + 1) / 2)
#define BATCHES (STRETCH / BATCH)
#define EACH_MEMBER(member) _Pragma("unroll 2") for (int member = 0; member < MEMBERS; ++member)

// These move in one load or store.
typedef struct __attribute__((aligned(16))) {
  float of[4];
} Four;

typedef struct __attribute__((aligned(8))) {
  float miss, most;
} Totals;

// Each member's Trend of the displacements or the accelerations, and each team's peak so far.
typedef struct {
  Four middle[MEMBERS][TEAMS], swing[MEMBERS][TEAMS];
  Totals totals[MEMBERS][TEAMS];
  float peak[TEAMS];
} Notice;

typedef struct {
  Notice of_q, of_a;
  Four steps[MODES][MEMBERS][BATCHES][TEAMS];  // with their gain
  int doubts[MEMBERS][TEAMS];                  // a bit for each probe of the member's patch
  bool has_doubts;
} Board;

typedef struct {
  GLOBAL const float* shapes;
  GLOBAL const Four* probes;
  int count, spacing;
} Points;

ROUTINE int in_patch(const Points* points) {
  return points->spacing > 1 ? POINT_REGION : PROBES - 1;
}

ROUTINE Four four_of(const Real* modal) {
  Four four;
  FULLY_UNROLLED for (int m = 0; m < 4; ++m) four.of[m] = m < MODES ? modal[m] : 0.0F;
  return four;
}

// A probe's shapes have lost their lower halves, and with them up to a 128th.
ROUTINE void post_trend(LOCAL Notice* notice, const Trend* trend) {
  const Totals own = {add_product(1.0F / 128, trend->most, trend->miss), trend->most};
  notice->middle[MEMBER][TEAM] = four_of(trend->middle);
  notice->swing[MEMBER][TEAM] = four_of(trend->swing);
  notice->totals[MEMBER][TEAM] = own;
}

ROUTINE Totals team_totals(LOCAL const Notice* notice) {
  Totals all = notice->totals[0][TEAM];
  FULLY_UNROLLED for (int member = 1; member < MEMBERS; ++member) {
    const Totals one = notice->totals[member][TEAM];
    all.miss += one.miss;
    all.most += one.most;
  }
  return all;
}

// The first row of a pair is read with the second for its lower half, which does no more harm.
ROUTINE Real in_row(const Four* pairs, int row, int m) {
  const float pair = pairs[row / 2].of[m];
  return row % 2 == 0 ? pair : as_float(as_uint(pair) << 16);
}

// A bit for each probe of a patch, set if the team's lines may pass this height there or since the
// probe before.
ROUTINE int doubts_above(Real height, LOCAL const Notice* notice, GLOBAL const Four* patch,
                         bool coarse) {
  const int probes = coarse ? PROBES : PROBES - 1;
  Real middles[PROBES];
  Real swings[PROBES];
  FULLY_UNROLLED for (int i = 0; i < probes; ++i) middles[i] = swings[i] = 0.0F;
  Real chord_error = 0.0F;
  EACH_MEMBER(member) {
    const Four middle = notice->middle[member][TEAM];
    const Four swing = notice->swing[member][TEAM];
    Four pairs[PAIRS];
    FULLY_UNROLLED for (int i = 0; 2 * i < probes; ++i) pairs[i] = patch[i * MEMBERS];
    patch += PAIRS * MEMBERS;
    FULLY_UNROLLED for (int m = 0; m < MODES; ++m) {
      FULLY_UNROLLED for (int i = 0; i < probes; ++i) {
        middles[i] = add_product(in_row(pairs, i, m), middle.of[m], middles[i]);
        swings[i] = add_product(in_row(pairs, i, m), swing.of[m], swings[i]);
      }
      const Real size = magnitude(middle.of[m]) + magnitude(swing.of[m]);
      if (coarse) chord_error = add_product(in_row(pairs, PROBES, m), size, chord_error);
    }
  }
  int doubts = 0;
  FULLY_UNROLLED for (int i = 0; i < probes; ++i) {
    const Real reach = magnitude(middles[i]) + magnitude(swings[i]);
    if (any_above(reach, height - chord_error)) doubts |= 1 << i;
  }
  return coarse ? doubts | doubts << 1 : doubts;
}

// Takes the steps again. Those that a short stretch lacks are zero.
ROUTINE void post_steps(LOCAL Board* board, const Oscillators* s, Stretch again, bool of_a) {
  ROLLED for (int batch = 0; batch < BATCHES; ++batch) {
    Four steps[MODES];
    FULLY_UNROLLED for (int i = 0; i < BATCH; ++i) {
      const int step = batch * BATCH + i;
      const bool taken = step < again.steps;
      GLOBAL const float* force = ALIGNED(again.force + (taken ? step : 0) * again.stride);
      FULLY_UNROLLED for (int m = 0; m < MODES; ++m) {
        const Real a =
            take_step(s->damping[m], s->stiffness[m], force[m], again.q + m, again.v + m);
        steps[m].of[i] = taken ? s->gain[m] * (of_a ? a : again.q[m]) : 0.0F;
      }
    }
    FULLY_UNROLLED for (int m = 0; m < MODES; ++m) board->steps[m][MEMBER][batch][TEAM] = steps[m];
  }
}

// Its sums are those of `size_at`, term by term, and so have the same bits.
ROUTINE Real size_in_batch(LOCAL const Board* board, int batch, GLOBAL const float* shape) {
  Real sums[BATCH];
  FULLY_UNROLLED for (int i = 0; i < BATCH; ++i) sums[i] = 0.0F;
  EACH_MEMBER(member) {
    FULLY_UNROLLED for (int m = 0; m < MODES; ++m) {
      const Four steps = board->steps[m][member][batch][TEAM];
      FULLY_UNROLLED for (int i = 0; i < BATCH; ++i) {
        sums[i] = add_product(ALIGNED(shape)[m], steps.of[i], sums[i]);
      }
    }
    shape += MODES;
  }
  Real size = 0.0F;
  FULLY_UNROLLED for (int i = 0; i < BATCH; ++i) size = larger(size, magnitude(sums[i]));
  return size;
}

// The largest size in this member's share of the points and steps that a patch leaves in doubt.
ROUTINE Real size_in_doubt(LOCAL const Board* board, int doubts, const Points* points, int first) {
  const int end = min(first + in_patch(points), points->count);
  Real size = 0.0F;
  ROLLED for (int group = first + 1 - points->spacing; doubts != 0;
              doubts >>= 1, group += points->spacing) {
    if (doubts % 2 == 0) continue;
    ROLLED for (int share = MEMBER; share < points->spacing * BATCHES; share += MEMBERS) {
      const int point = group + share / BATCHES;
      if (point < first || point >= end) continue;
      GLOBAL const float* shape = points->shapes + (size_t)point * WIDTH;
      size = larger(size, size_in_batch(board, share % BATCHES, shape));
    }
  }
  return size;
}

// All threads of the group come here together, once their trends are on the board.
ROUTINE void search_stretch(LOCAL Board* board, const Oscillators* s, const Stretch* stretch,
                            bool of_a, const Points* points) {
  LOCAL Notice* notice = of_a ? &board->of_a : &board->of_q;
  const Totals all = team_totals(notice);
  GLOBAL const Four* patch = points->probes + MEMBER;
  bool retraced = false;
  ROLLED for (int first = 0; first < points->count; first += MEMBERS * in_patch(points)) {
    const Real peak = notice->peak[TEAM];
    int doubts = 0;
    if (any_above(all.most, peak) && first + MEMBER * in_patch(points) < points->count) {
      doubts = points->spacing > 1 ? doubts_above(peak - all.miss, notice, patch, true)
                                   : doubts_above(peak - all.miss, notice, patch, false);
    }
    patch += MEMBERS * PAIRS * MEMBERS;
    board->doubts[MEMBER][TEAM] = doubts;
    if (doubts != 0) board->has_doubts = true;
    BARRIER;
    if (board->has_doubts) {
      if (!retraced) post_steps(board, s, *stretch, of_a);
      retraced = true;
      BARRIER;
      board->has_doubts = false;
      Real size = 0.0F;
      ROLLED for (int member = 0; member < MEMBERS; ++member) {
        size = larger(size, size_in_doubt(board, board->doubts[member][TEAM], points,
                                          first + member * in_patch(points)));
      }
      RAISE(LOCAL, &notice->peak[TEAM], size);
    }
    BARRIER;
  }
}
