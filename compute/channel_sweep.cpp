// The sweep of output channels, compiled for every instruction set.
#include "compute/channel_sweep.hpp"

#include <algorithm>
#include <array>

#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4)  // little gain for a longer build
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/channel_sweep.cpp"
#include <hwy/aligned_allocator.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace viaduct::HWY_NAMESPACE {
namespace {

#include "compute/host_operations.inc"

constexpr std::size_t lanes = hn::MaxLanes(Vector());
constexpr std::size_t block = 8;

/// One mode in a block of rows. Its last displacement is the first of the next block.
struct ModeInBlock {
  std::array<Real, block + 1> q;
  Real v;
};

void advance(const LaneRecurrence& steps, std::size_t mode, std::size_t lane, std::size_t first,
             ModeInBlock& state) {
  const Real gain = load(&steps.gain[mode][lane]);
  const Real damping = load(&steps.damping[mode][lane]);
  const Real stiffness = load(&steps.stiffness[mode][lane]);
  Real q = state.q[0] = state.q[block];
  Real v = state.v;
  FULLY_UNROLLED for (std::size_t i = 0; i < block; ++i) {
    const std::size_t row = std::min(first + i, steps.force_rows - 1);
    const Real force = gain * splat(steps.forces[row * steps.force_width + mode]);
    v = v + subtract_product(stiffness, q, subtract_product(damping, v, force));
    state.q[i + 1] = q = q + v;
  }
  state.v = v;
}

/// By one block of rows, which lies in one stage or in two.
void widen(const ChannelTable& table, std::size_t channel, const ModeInBlock* modes,
           std::array<std::size_t, 2> stages, float* low, float* high) {
  std::array<Real, block + 1> sums;
  FULLY_UNROLLED for (Real& sum : sums) sum = splat(0);
  for (std::size_t m = 0; m < table.modes; ++m) {
    const Real weight = splat(table.weights[m * table.stride + channel]);
    FULLY_UNROLLED for (std::size_t i = 0; i <= block; ++i) sums[i] =
        add_product(weight, modes[m].q[i], sums[i]);
  }
  Real least = sums[0];
  Real most = sums[0];
  FULLY_UNROLLED for (std::size_t i = 1; i <= block; ++i) {
    least = smaller(least, sums[i]);
    most = larger(most, sums[i]);
  }
  const auto& [lows, highs] = table.of_corrections;
  const std::size_t from = stages[0] * table.stride + channel;
  const std::size_t to = stages[1] * table.stride + channel;
  store(smaller(load(low), least + splat(std::min(lows[from], lows[to]))), low);
  store(larger(load(high), most + splat(std::max(highs[from], highs[to]))), high);
}

void sweep_channels(const ChannelTable& table, const LaneRecurrence& steps, RowMap map,
                    LaneRange* ranges) {
  const auto stage_of = [&](std::size_t row) {
    return std::min(static_cast<std::size_t>(map(row)) / ChannelTable::rows_per_stage,
                    table.stages - 1);
  };
  const auto modes = hwy::AllocateAligned<ModeInBlock>(table.modes);
  for (std::size_t lane = 0; lane < SpeedLanes().size(); lane += lanes) {
    for (std::size_t m = 0; m < table.modes; ++m) modes[m].q[block] = modes[m].v = splat(0);
    for (std::size_t first = 0; first < steps.rows; first += block) {
      for (std::size_t m = 0; m < table.modes; ++m) advance(steps, m, lane, first, modes[m]);
      const std::array stages{stage_of(first), stage_of(first + block)};
      for (std::size_t channel = 0; channel < table.channels; ++channel)
        widen(table, channel, modes.get(), stages, &ranges[channel].low[lane],
              &ranges[channel].high[lane]);
    }
  }
}

}  // namespace
}  // namespace viaduct::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace viaduct {

HWY_EXPORT(sweep_channels);

std::vector<LaneRange> host_sweep_channels(const ChannelTable& table, const LaneRecurrence& steps,
                                           RowMap map) {
  std::vector<LaneRange> ranges(table.channels);
  HWY_DYNAMIC_DISPATCH(sweep_channels)(table, steps, map, ranges.data());
  return ranges;
}

}  // namespace viaduct
#endif
