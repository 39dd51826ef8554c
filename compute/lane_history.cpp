// Histories and turning points with one crossing in each lane, compiled for every instruction set.
#include "compute/lane_history.hpp"

#include <algorithm>
#include <bit>

#include "compute/subnormals.hpp"

#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4)  // little gain for a longer build
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/lane_history.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace viaduct::HWY_NAMESPACE {
namespace {

#include "compute/host_operations.inc"

constexpr std::size_t lanes = hn::MaxLanes(Vector());
constexpr std::size_t rows_per_block = 128;

/// Each mode's displacement, and its change in the last step.
struct State {
  std::vector<SpeedLanes> q, v;
};

/// Adds some modes to the rows of a block. They advance together, so that none waits for itself.
template <std::size_t Count>
void add_modes(const LaneRecurrence& steps, const LaneChannel& channel, std::size_t first_mode,
               std::size_t first_row, std::size_t lane, State& state, SpeedLanes* rows) {
  std::array<Real, Count> q, v, gain, damping, stiffness, weight;  // NOLINT(*-isolate-declaration)
  FULLY_UNROLLED for (std::size_t i = 0; i < Count; ++i) {
    const std::size_t m = first_mode + i;
    q[i] = load(&state.q[m][lane]), v[i] = load(&state.v[m][lane]);
    gain[i] = load(&steps.gain[m][lane]), weight[i] = splat(channel.weights[m]);
    damping[i] = load(&steps.damping[m][lane]), stiffness[i] = load(&steps.stiffness[m][lane]);
  }
  const float* const all_forces = steps.forces + first_mode;
  const std::size_t width = steps.force_width;
  const std::size_t last_force = steps.force_rows - 1;
  for (std::size_t row = 0; row < rows_per_block; ++row) {
    const float* forces = all_forces + std::min(first_row + row, last_force) * width;
    Real sum = load(&rows[row][lane]);
    FULLY_UNROLLED for (std::size_t i = 0; i < Count; ++i) {
      sum = add_product(weight[i], q[i], sum);
      v[i] = subtract_product(
          stiffness[i], q[i],
          subtract_product(damping[i], v[i], add_product(gain[i], splat(forces[i]), v[i])));
      q[i] = q[i] + v[i];
    }
    store(sum, &rows[row][lane]);
  }
  FULLY_UNROLLED for (std::size_t i = 0; i < Count; ++i) {
    store(q[i], &state.q[first_mode + i][lane]);
    store(v[i], &state.v[first_mode + i][lane]);
  }
}

void add_block(const LaneRecurrence& steps, const LaneChannel& channel, std::size_t first,
               std::size_t lane, State& state, LaneHistory& history) {
  SpeedLanes* const rows = &history.rows[first];
  const std::span<const float> corrections = channel.corrections;
  for (std::size_t row = 0; row < rows_per_block; ++row)
    store(splat(first + row < corrections.size() ? corrections[first + row] : 0), &rows[row][lane]);
  std::size_t m = 0;
  for (; m + 3 <= channel.weights.size(); m += 3)
    add_modes<3>(steps, channel, m, first, lane, state, rows);
  for (; m < channel.weights.size(); ++m) add_modes<1>(steps, channel, m, first, lane, state, rows);
  const Real factor = load(&channel.factors[lane]);
  Real low = load(&history.lows[lane]);
  Real high = load(&history.highs[lane]);
  for (std::size_t row = 0; row < rows_per_block; ++row) {
    const Real value = factor * load(&rows[row][lane]);
    store(value, &rows[row][lane]);
    low = smaller(low, value), high = larger(high, value);
  }
  store(low, &history.lows[lane]);
  store(high, &history.highs[lane]);
}

bool still_rings(const LaneRecurrence& steps, const LaneChannel& channel, RingOut ring_out,
                 std::size_t lane, const State& state, const LaneHistory& history) {
  Real range = splat(0);
  for (std::size_t m = 0; m < channel.weights.size(); ++m) {
    const Real q = load(&state.q[m][lane]);
    const Real v = load(&state.v[m][lane]);
    range = add_product(splat(2 * std::abs(channel.weights[m])),
                        root(add_product(q, q, v * v / load(&steps.stiffness[m][lane]))), range);
  }
  const Real whole = load(&history.highs[lane]) - load(&history.lows[lane]);
  return any_above(magnitude(load(&channel.factors[lane])) * range,
                   larger(splat(ring_out.floor), splat(ring_out.share) * whole));
}

// Rows of an earlier history are written over, which spares filling them with zeros.
void trace_history(const LaneRecurrence& steps, const LaneChannel& channel, RingOut ring_out,
                   LaneHistory& history) {
  State state{std::vector<SpeedLanes>(channel.weights.size()),
              std::vector<SpeedLanes>(channel.weights.size())};
  history.lows = history.highs = {};
  std::size_t rows = 0;
  for (bool goes_on = true; goes_on && rows < steps.force_rows + ring_out.max_rows;
       rows += rows_per_block) {
    history.rows.resize(std::max(history.rows.size(), rows + rows_per_block));
    goes_on = rows + rows_per_block < steps.force_rows;
    for (std::size_t lane = 0; lane < speed_lanes; lane += lanes) {
      add_block(steps, channel, rows, lane, state, history);
      goes_on = goes_on || still_rings(steps, channel, ring_out, lane, state, history);
    }
  }
  history.rows.resize(rows);
}

/// The lowest value of each lane before it first rises by its gate, or 0 if it first falls by that.
Real first_valley(std::span<const SpeedLanes> rows, std::size_t first, Real gate) {
  Real low = splat(0);
  Real high = low;
  Real valley = low;
  for (const SpeedLanes& row : rows) {
    const auto is_level = hn::Le(high - low, gate);
    if (hn::AllFalse(Vector(), is_level)) break;
    const Real value = load(&row[first]);
    valley = hn::IfThenElse(hn::And(is_level, hn::Gt(value - low, gate)), low, valley);
    low = smaller(low, value), high = larger(high, value);
  }
  return valley;
}

// Each lane is turned so that it rises. It has passed a peak once it falls by its gate.
void find_turning_points(std::span<const SpeedLanes> rows, const SpeedLanes& gates,
                         TurningPoints& points) {
  for (std::size_t first = 0; first < speed_lanes; first += lanes) {
    const Real gate = load(&gates[first]);
    Real sign = splat(1);
    Real peak = splat(0);
    SpeedLanes values{};
    const auto add_to_all = [&](Real point) {
      store(point, values.data());
      for (std::size_t lane = 0; lane < lanes; ++lane) points[first + lane].push_back(values[lane]);
    };
    add_to_all(first_valley(rows, first, gate));
    for (const SpeedLanes& row : rows) {
      const Real value = sign * load(&row[first]);
      peak = larger(peak, value);
      const auto turns = hn::Gt(peak - value, gate);
      if (HWY_LIKELY(hn::AllFalse(Vector(), turns))) continue;
      std::array<std::uint8_t, 8> bits{};
      hn::StoreMaskBits(Vector(), turns, bits.data());
      store(sign * peak, values.data());
      for (unsigned left = bits[0] | bits[1] << 8U; left != 0; left &= left - 1)
        points[first + std::countr_zero(left)].push_back(values[std::countr_zero(left)]);
      sign = hn::IfThenElse(turns, hn::Neg(sign), sign);
      peak = hn::IfThenElse(turns, hn::Neg(value), peak);
    }
    add_to_all(sign * peak);
  }
}

}  // namespace
}  // namespace viaduct::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace viaduct {

HWY_EXPORT(trace_history);
HWY_EXPORT(find_turning_points);

void host_lane_history(const LaneRecurrence& steps, const LaneChannel& channel, RingOut ring_out,
                       LaneHistory& history) {
  [[maybe_unused]] const NoSubnormals quick;
  HWY_DYNAMIC_DISPATCH(trace_history)(steps, channel, ring_out, history);
}

void host_turning_points(std::span<const SpeedLanes> rows, const SpeedLanes& gates,
                         TurningPoints& points) {
  for (std::vector<float>& lane : points) lane.assign(1, 0);
  HWY_DYNAMIC_DISPATCH(find_turning_points)(rows, gates, points);
  for (std::vector<float>& lane : points) lane.push_back(0);
}

}  // namespace viaduct
#endif
