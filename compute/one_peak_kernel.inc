// One of a crossing's two peaks, for few modes on a CPU core. It follows peak_search.inc.
//
// The steps of oscillators.inc are also those of a recurrence with two terms,
//
//     y[n+1] = (2 - damping - stiffness) y[n] - (1 - damping) y[n-1] + g[n+1]
//
// where y is the displacement if g is the force, and the acceleration if g is the force's second
// difference. A step then waits for one operation of the last, and not for three. The peaks differ
// from a sweep's by rounding.

static constexpr int chunk_rows = 8 * BATCH;
static constexpr int earlier_rows = 2;

/// Some rows of modes, after the last of those before.
using Chunk = std::array<Real, (earlier_rows + chunk_rows) * MODES>;

/// A mode's coefficients. The remainder is the stiffness that rounding takes from the other two.
/// It is so small that one step of a batch makes up for all.
struct Terms {
  Real of_last, of_earlier, remainder;
};

/// Gives the bound of each batch of rows.
static HWY_NOINLINE void advance_chunk(const Terms* terms, const float* drive, Real* chunk,
                                       Real* bounds) {
  std::array<std::array<Real, earlier_rows>, MODES> y;
  std::array<Terms, MODES> own;
  FULLY_UNROLLED for (int m = 0; m < MODES; ++m) {
    own[m] = terms[m];
    FULLY_UNROLLED for (int i = 0; i < earlier_rows; ++i) y[m][i] = chunk[i * MODES + m] =
        chunk[(chunk_rows + i) * MODES + m];
  }
  Real* row = chunk + earlier_rows * MODES;
  for (int batch = 0; batch < chunk_rows / BATCH; ++batch) {
    Real most = splat(0);
    FULLY_UNROLLED for (int i = 0; i < BATCH; ++i, row += MODES, drive += MODES) {
      std::array<Real, MODES> next;
      FULLY_UNROLLED for (int m = 0; m < MODES; ++m) {
        Real driven = splat(drive[m]);
        if (i == 0) driven = add_product(own[m].remainder, y[m][0], driven);
        row[m] = next[m] = add_product(own[m].of_last, y[m][1],
                                       subtract_product(own[m].of_earlier, y[m][0], driven));
        y[m] = {y[m][1], next[m]};
      }
      most = i == 0 ? bound(next.data()) : larger(most, bound(next.data()));
    }
    bounds[batch] = most;
  }
}

/// The acceleration less the force is smooth at a corner. `after` is the row that follows it.
static Real keep_corner(Real peak, const Sweep& sweep, const Real* gain, const float* forces,
                        const float* corner, const Real* after) {
  const float* force = forces + static_cast<std::ptrdiff_t>(corner[0]) * MODES;
  const float back = corner[1];
  std::array<Real, MODES> row;
  FULLY_UNROLLED for (int m = 0; m < MODES; ++m) {
    const float missed = corner[2 + m] - (force[m] - back * (force[m] - force[m - MODES]));
    row[m] = subtract_product(splat(back), after[m] - after[m - MODES], after[m] + splat(missed));
  }
  return keep_row(peak, row.data(), gain, sweep.shapes.data(), sweep.points);
}

/// Of a chunk that starts at this row. There is no force beyond the table.
static void fill_drive(const ForceTable& forces, int first, bool of_acceleration, float* drive) {
  constexpr int before = 2 * MODES;
  constexpr int size = chunk_rows * MODES;
  std::array<float, before + size> padded;
  const float* from = &padded[before];
  if (first > 0 && first + chunk_rows <= forces.steps) {
    from = &forces.values[first * MODES];
  } else {
    for (int at = first * MODES - before; float& force : padded) {
      force = at >= 0 && at < forces.steps * MODES ? forces.values[at] : 0;
      ++at;
    }
  }
  for (int at = 0; at < size; at += hn::MaxLanes(Vector())) {
    const Real last = load(from + at - MODES);
    store(of_acceleration ? (load(from + at) - last) - (last - load(from + at - before))
                          : load(from + at),
          drive + at);
  }
}

/// Raises the peak to that of the crossing, with three periods of free vibration.
static Real run_one_peak(const Sweep& sweep, const ForceTable& forces, Real phase_step,
                         Real damping_ratio, bool of_acceleration, Real peak) {
  Oscillators s;
  start(&s, phase_step, damping_ratio, sweep.frequency_ratios.data(), sweep.extra_damping.data());
  std::array<Terms, MODES> terms;
  for (int m = 0; m < MODES; ++m) {
    const Real of_earlier = splat(1) - s.damping[m];
    const Real of_last = splat(2) - (s.damping[m] + s.stiffness[m]);
    terms[m] = {of_last, of_earlier,
                splat(BATCH) * (((of_earlier - of_last) + splat(1)) - s.stiffness[m])};
  }
  const int rows =
      forces.steps + static_cast<int>(6 * std::numbers::pi_v<float> /
                                      hn::GetLane(hn::MinOfLanes(Vector(), phase_step)));
  const float* corner = &forces.values[forces.steps * MODES];
  int corners = of_acceleration ? forces.corners : 0;
  Chunk chunk;
  chunk.fill(splat(0));
  const Real* const own = &chunk[earlier_rows * MODES];
  std::array<Real, chunk_rows / BATCH> bounds;
  alignas(Real) std::array<float, chunk_rows * MODES> drive;
  alignas(Real) std::array<float, chunk_rows * MODES> next_drive;
  float* now = drive.data();
  float* next = next_drive.data();
  fill_drive(forces, 0, of_acceleration, now);
  for (int first = 0; first < rows; first += chunk_rows, std::swap(now, next)) {
    fill_drive(forces, first + chunk_rows, of_acceleration, next);
    advance_chunk(terms.data(), now, chunk.data(), bounds.data());
    Real most = splat(0);
    FULLY_UNROLLED for (const Real one : bounds) most = larger(most, one);
    for (int batch = 0; batch < chunk_rows / BATCH && any_above(most, peak); ++batch)
      peak = keep_peak(peak, bounds[batch], own + batch * BATCH * MODES, BATCH, s.gain,
                       sweep.shapes.data(), sweep.points);
    for (; corners > 0 && static_cast<int>(corner[0]) < first + chunk_rows;
         --corners, corner += MODES + 2)
      peak = keep_corner(peak, sweep, s.gain, forces.values.data(), corner,
                         own + (static_cast<int>(corner[0]) - first) * MODES);
  }
  return peak;
}
