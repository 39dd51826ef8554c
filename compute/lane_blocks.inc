// The motion of some crossings, one in each vector lane, a block of steps at a time. It follows
// host_operations.inc.

constexpr std::size_t block_steps = 16;

template <class T>
using Aligned = hwy::AlignedFreeUniquePtr<T[]>;  // NOLINT(*-avoid-c-arrays)

/// One mode in a block. Its last row is the first of the next.
using BlockRows = std::array<Real, block_steps + 1>;

/// Where the rows of a block lie among those of the crawl, whose last goes on for ever.
struct BlockPlace {
  /// After one row of the crawl, and a share of the way to the next.
  struct Between {
    std::size_t row;
    float share;

    /// In a column of a table that has the crawl's rows.
    [[nodiscard]] float value(const float* column, std::size_t stride) const {
      const float* from = column + row * stride;
      return from[0] + share * (from[stride] - from[0]);
    }
  };

  BlockPlace(RowMap its_map, std::size_t crawl_rows)
      : map(its_map),
        rows_per_place(1 / map.per_row),
        last_start(static_cast<int>(crawl_rows) - 2) {}

  void move_to(std::size_t its_first) {
    first = its_first;
    start = map(first);
    end = map(first + block_steps);
    front = between(start);
    back = between(end);
  }

  [[nodiscard]] Between between(double place) const {
    const int row = std::min(static_cast<int>(place), last_start);
    return {static_cast<std::size_t>(row), std::min(static_cast<float>(place - row), 1.0F)};
  }

  /// Where the ranges of its first and its last stage start. A stage holds the next one's first
  /// row.
  [[nodiscard]] std::array<std::size_t, 2> stages_in(const ChannelTable& table) const {
    const auto start_of = [&](std::size_t row) {
      return std::min(row / ChannelTable::rows_per_stage, table.stages - 1) * table.stride;
    };
    return {start_of(front.row), start_of(back.share > 0 ? back.row : back.row - 1)};
  }

  RowMap map;
  double rows_per_place;
  int last_start;
  std::size_t first = 0;
  double start = 0, end = 0;
  Between front{}, back{};
};

/// A mode stays within its radius of a line from centre − tilt to centre + tilt, and within its
/// swing of a reference.
struct ModeLine {
  Real centre, tilt, radius, swing;
};

/// The displacements or the accelerations of all modes in a block.
struct LaneBlock {
  explicit LaneBlock(std::size_t count)
      : rows(hwy::AllocateAligned<BlockRows>(count)),
        modes(hwy::AllocateAligned<ModeLine>(count)),
        widest_swings(count) {
    std::fill_n(rows[0].data(), count * BlockRows().size(), splat(0));
  }

  /// With no reference, the swings are from zero.
  void enclose(const ModalRows* reference, const BlockPlace& place) {
    for (std::size_t m = 0; m < widest_swings.size(); ++m) {
      ModeLine& line = modes[m] = line_of(rows[m]);
      line.swing =
          line.radius + (reference == nullptr
                             ? magnitude(line.centre) + magnitude(line.tilt)
                             : widest_gap(line, &reference->values[m], reference->width, place));
      widest_swings[m] = hn::GetLane(hn::MaxOfLanes(Vector(), line.swing));
    }
  }

  Aligned<BlockRows> rows;
  Aligned<ModeLine> modes;
  std::vector<float> widest_swings;  ///< in any lane

 private:
  static HWY_INLINE ModeLine line_of(const BlockRows& values) {
    const Real tilt = splat(0.5F) * (values.back() - values.front());
    Real low = values.front();
    Real high = low;
    FULLY_UNROLLED for (std::size_t i = 1; i < block_steps; ++i) {
      const Real level = subtract_product(splat(2.0F * i / block_steps), tilt, values[i]);
      low = smaller(low, level);
      high = larger(high, level);
    }
    return {add_product(splat(0.5F), high + low, tilt), tilt, splat(0.5F) * (high - low), tilt};
  }

  /// Between the line and a reference that is straight between its own rows.
  static HWY_INLINE Real widest_gap(const ModeLine& line, const float* reference, std::size_t width,
                                    const BlockPlace& place) {
    const auto gap = [&](float along, float value) HWY_ATTR {
      return magnitude(add_product(splat(along), line.tilt, line.centre) - splat(value));
    };
    Real most = larger(gap(-1, place.front.value(reference, width)),
                       gap(1, place.back.value(reference, width)));
    for (std::size_t row = place.front.row + 1; row <= place.back.row; ++row) {
      const double steps = (static_cast<double>(row) - place.start) * place.rows_per_place;
      most = larger(
          most, gap(static_cast<float>(steps * (2.0 / block_steps) - 1), reference[row * width]));
    }
    return most;
  }
};

/// The steps of oscillators.inc, from rest.
class LaneMotion {
 public:
  LaneMotion(const LaneRecurrence& steps, std::size_t lane)
      : displacements(steps.gain.size()),
        accelerations(steps.gain.size()),
        at_corners(steps.gain.size()),
        steps_(&steps),
        lane_(lane),
        rates_(hwy::AllocateAligned<Real>(steps.gain.size())),
        corner_(steps.forces + steps.force_rows * steps.force_width),
        corners_left_(steps.corners) {
    std::fill_n(rates_.get(), steps.gain.size(), splat(0));
  }

  /// Through the block that starts at this row.
  template <bool WithAccelerations>
  void advance(std::size_t first) {
    const std::size_t width = steps_->force_width;
    const float* forces = steps_->forces + first * width;
    if (first + block_steps > steps_->force_rows) {
      const std::size_t left = steps_->force_rows - std::min(first, steps_->force_rows);
      last_forces_.assign(block_steps * width, 0);
      std::copy_n(steps_->forces + (steps_->force_rows - left) * width, left * width,
                  last_forces_.begin());
      forces = last_forces_.data();
    }
    const std::size_t modes = steps_->gain.size();
    std::size_t m = 0;
    for (; m + 3 <= modes && modes - m != 4; m += 3) advance_modes<3, WithAccelerations>(m, forces);
    for (; m + 2 <= modes; m += 2) advance_modes<2, WithAccelerations>(m, forces);
    if (m < modes) advance_modes<1, WithAccelerations>(m, forces);
  }

  /// Adds the block's corners to `at_corners`, and says whether that is to be searched now: because
  /// it is full, or has the last. Rows of earlier corners do no harm.
  bool gather_corners(std::size_t first) {
    while (corners_left_ > 0 && static_cast<std::size_t>(corner_[0]) <= first + block_steps) {
      trace_back(static_cast<std::size_t>(corner_[0]) - 1 - first,
                 --corners_left_ % BlockRows().size());
      corner_ += steps_->force_width + 2;
      if (corners_left_ % BlockRows().size() == 0) return true;
    }
    return false;
  }

  LaneBlock displacements, accelerations, at_corners;

 private:
  [[nodiscard]] HWY_INLINE std::array<Real, 3> coefficients(std::size_t mode) const {
    return {load(&steps_->gain[mode][lane_]), load(&steps_->damping[mode][lane_]),
            load(&steps_->stiffness[mode][lane_])};
  }

  /// Some modes advance together, so that none waits for its own last step.
  template <std::size_t Abreast, bool WithAccelerations>
  void advance_modes(std::size_t first, const float* forces) {
    const std::size_t width = steps_->force_width;
    const Real to_acceleration = load(&steps_->to_acceleration[lane_]);
    BlockRows* const of_q = &displacements.rows[first];
    BlockRows* const of_a = &accelerations.rows[first];
    std::array<std::array<Real, 3>, Abreast> factors;
    std::array<Real, Abreast> q;
    std::array<Real, Abreast> v;
    FULLY_UNROLLED for (std::size_t j = 0; j < Abreast; ++j) {
      factors[j] = coefficients(first + j);
      q[j] = of_q[j].front() = of_q[j].back();
      v[j] = rates_[first + j];
    }
    for (std::size_t i = 0; i < block_steps; ++i, forces += width) {
      FULLY_UNROLLED for (std::size_t j = 0; j < Abreast; ++j) {
        const auto [gain, damping, stiffness] = factors[j];
        const Real a = subtract_product(
            stiffness, q[j], subtract_product(damping, v[j], gain * splat(forces[first + j])));
        if (WithAccelerations) of_a[j][i] = of_a[j].back() = to_acceleration * a;
        v[j] = v[j] + a;
        of_q[j][i + 1] = q[j] = q[j] + v[j];
      }
    }
    FULLY_UNROLLED for (std::size_t j = 0; j < Abreast; ++j) rates_[first + j] = v[j];
  }

  /// The motion is smooth at a corner, so it is traced back from the step after.
  void trace_back(std::size_t before, std::size_t slot) {
    const Real back = splat(corner_[1]);
    const Real to_acceleration = load(&steps_->to_acceleration[lane_]);
    for (std::size_t m = 0; m < steps_->gain.size(); ++m) {
      const auto [gain, damping, stiffness] = coefficients(m);
      const BlockRows& q = displacements.rows[m];
      const Real rate = q[before + 1] - q[before];
      const Real change = accelerations.rows[m][before] / to_acceleration;
      const Real driven = subtract_product(damping, subtract_product(back, change, rate),
                                           gain * splat(corner_[2 + m]));
      at_corners.rows[m][slot] =
          to_acceleration *
          subtract_product(stiffness, subtract_product(back, rate, q[before + 1]), driven);
    }
  }

  const LaneRecurrence* steps_;
  std::size_t lane_;
  Aligned<Real> rates_;
  std::vector<float> last_forces_;  // of a block that runs past the table
  const float* corner_;
  std::size_t corners_left_;
};
