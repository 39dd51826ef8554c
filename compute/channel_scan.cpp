// The scan with one channel in each vector lane, compiled for every instruction set.
#include "compute/channel_scan.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4)  // little gain for a longer build
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/channel_scan.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace viaduct::HWY_NAMESPACE {
namespace {

#include "compute/host_operations.inc"

constexpr std::size_t lanes = hn::MaxLanes(Vector());
/// Sums that advance together, so that none waits for its own last term.
constexpr std::size_t rows_at_once = 8, blocks_at_once = 4;
constexpr float slack = 1e-4F;  // far above what rounding takes from a bound

HWY_INLINE Real load(const float* from) { return hn::LoadU(Vector(), from); }

/// The least and the greatest value in each lane.
struct Ranges {
  Real low, high;
};

HWY_INLINE Real correction_at(const ChannelScan& scan, std::size_t channel, std::size_t row) {
  if (scan.corrections == nullptr) return splat(0);
  const double place = scan.first_row + scan.per_row * static_cast<double>(row);
  const int before = std::clamp(static_cast<int>(place), 0, scan.correction_rows - 2);
  const float* from = scan.corrections + before * scan.stride + channel;
  const Real earlier = load(from);
  return add_product(splat(std::clamp(static_cast<float>(place - before), 0.0F, 1.0F)),
                     load(from + scan.stride) - earlier, earlier);
}

HWY_INLINE void evaluate(const ChannelScan& scan, std::size_t channel, std::size_t block,
                         Ranges& found) {
  const std::size_t end = std::min((block + 1) * ChannelScan::block, scan.rows);
  for (std::size_t first = block * ChannelScan::block; first < end; first += rows_at_once) {
    std::array<Real, rows_at_once> sums;
    FULLY_UNROLLED for (std::size_t i = 0; i < rows_at_once; ++i) sums[i] =
        correction_at(scan, channel, first + i);
    const float* values = scan.values + first * scan.width;
    for (std::size_t m = 0; m < scan.modes; ++m) {
      const Real weight = load(scan.weights + m * scan.stride + channel);
      FULLY_UNROLLED for (std::size_t i = 0; i < rows_at_once; ++i) sums[i] =
          add_product(weight, splat(values[i * scan.width + m]), sums[i]);
    }
    FULLY_UNROLLED for (std::size_t i = 0; i < rows_at_once; ++i) {
      if (first + i < end) found = {smaller(found.low, sums[i]), larger(found.high, sums[i])};
    }
  }
}

/// Of some blocks from the first on. Beyond the last block, that is repeated.
HWY_INLINE std::array<Ranges, blocks_at_once> bound(const ChannelScan& scan, std::size_t channel,
                                                    std::size_t first, std::size_t last) {
  std::array<Real, blocks_at_once> centres;
  std::array<Real, blocks_at_once> radii;
  centres.fill(splat(0));
  radii.fill(splat(0));
  for (std::size_t m = 0; m < scan.modes; ++m) {
    const Real weight = load(scan.weights + m * scan.stride + channel);
    FULLY_UNROLLED for (std::size_t i = 0; i < blocks_at_once; ++i) {
      const std::size_t at = std::min(first + i, last) * scan.width + m;
      centres[i] = add_product(weight, splat(scan.centres[at]), centres[i]);
      radii[i] = add_product(magnitude(weight), splat(scan.radii[at]), radii[i]);
    }
  }
  std::array<Ranges, blocks_at_once> bounds;
  FULLY_UNROLLED for (std::size_t i = 0; i < blocks_at_once; ++i) {
    const std::size_t early = scan.stages[std::min(first + i, last)] + channel;
    const std::size_t late = scan.stages[std::min(first + i, last) + 1] + channel;
    bounds[i] = {centres[i] - radii[i] +
                     smaller(load(scan.stage_lows + early), load(scan.stage_lows + late)),
                 centres[i] + radii[i] +
                     larger(load(scan.stage_highs + early), load(scan.stage_highs + late))};
  }
  return bounds;
}

// A lane beyond the channels holds those of the next row, and has limits that nothing passes.
void scan_all(const ChannelScan& scan) {
  const std::size_t blocks = (scan.rows + ChannelScan::block - 1) / ChannelScan::block;
  Real peak = splat(scan.floor);
  for (std::size_t channel = 0; channel < scan.channels; channel += lanes) {
    const auto is_used = hn::FirstN(Vector(), scan.channels - channel);
    Ranges found{load(scan.lows + channel), load(scan.highs + channel)};
    Ranges limits;
    const auto narrow = [&]() HWY_ATTR {
      peak = larger(
          peak, hn::MaxOfLanes(
                    Vector(), hn::IfThenElseZero(is_used, larger(found.high, hn::Neg(found.low)))));
      const Real low = larger(hn::Neg(peak), smaller(found.low, load(scan.known_lows + channel)));
      const Real high = smaller(peak, larger(found.high, load(scan.known_highs + channel)));
      limits = {hn::IfThenElse(is_used, splat(1 - slack) * low, splat(-HUGE_VALF)),
                hn::IfThenElse(is_used, splat(1 - slack) * high, splat(HUGE_VALF))};
    };
    narrow();
    for (std::size_t first = 0; first < blocks; first += blocks_at_once) {
      const auto bounds = bound(scan, channel, first, blocks - 1);
      for (std::size_t i = 0; i < std::min(blocks_at_once, blocks - first); ++i) {
        if (!any_above(bounds[i].high, limits.high) && !any_above(limits.low, bounds[i].low))
          continue;
        evaluate(scan, channel, first + i, found);
        scan.evaluated[channel / ChannelScan::group * blocks + first + i] = 1;
        narrow();
      }
    }
    hn::StoreU(found.low, Vector(), scan.lows + channel);
    hn::StoreU(found.high, Vector(), scan.highs + channel);
  }
}

}  // namespace
}  // namespace viaduct::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace viaduct {

HWY_EXPORT(scan_all);

void host_scan(const ChannelScan& scan) { HWY_DYNAMIC_DISPATCH(scan_all)(scan); }

}  // namespace viaduct
#endif
