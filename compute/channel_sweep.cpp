// The sweep of output channels, compiled for every instruction set.
#include "compute/channel_sweep.hpp"

#include <algorithm>
#include <array>

#include "base/four.hpp"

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

#include "compute/lane_blocks.inc"

/// The search of one effect's channels, in as many crossings as a vector holds.
class BlockSearch {
 public:
  BlockSearch(ChannelSweep& sweep, std::size_t lane)
      : sweep_(&sweep),
        table_(sweep.table),
        lane_(lane),
        largest_weights_(table_->passings.size() * table_->modes),
        weight_sizes_(hwy::AllocateAligned<float>(group * largest_weights_.size())),
        next_passings_(table_->passings.size()) {
    std::fill_n(weight_sizes_.get(), group * largest_weights_.size(), 0);
    for (std::size_t m = 0; m < table_->modes; ++m) {
      for (std::size_t channel = 0; channel < table_->channels; ++channel) {
        const std::size_t at = channel / group * table_->modes + m;
        const float size = weight_sizes_[at * group + channel % group] =
            std::abs(weights(m)[channel]);
        largest_weights_[at] = std::max(largest_weights_[at], size * size_weight(channel));
      }
    }
    set_peaks(peaks());
  }

  void search(const LaneBlock& block, const BlockPlace& place) {
    for (std::size_t first = 0; first < table_->channels; first += group) {
      const unsigned open = open_channels(block, place, first);
      if (open == 0) continue;
      for (std::size_t own = 0; own < group; own += 4) {
        if (const unsigned of_four = open >> own & 15U)
          search_four(block, place, first + own, of_four);
      }
      search_passings(block, place, first / group, open);
    }
  }

 private:
  static constexpr std::size_t group = ChannelTable::group;
  static constexpr float slack = 1e-4F;  // far above what rounding takes from a bound

  [[nodiscard]] const float* weights(std::size_t mode) const {
    return &table_->weights[mode * table_->stride];
  }
  [[nodiscard]] float size_weight(std::size_t channel) const {
    return std::max(sweep_->weights.lows[channel], sweep_->weights.highs[channel]);
  }
  [[nodiscard]] Real peaks() const { return load(&sweep_->peaks[lane_]); }
  void set_peaks(Real peaks) {
    store(peaks, &sweep_->peaks[lane_]);
    least_peak_ = hn::GetLane(hn::MinOfLanes(Vector(), peaks));
  }

  /// Four sums advance together, so that none waits for its own last term.
  [[nodiscard]] HWY_INLINE Real sum_of_modes(const auto& add_term) const {
    std::array<Real, 4> sums{splat(0), splat(0), splat(0), splat(0)};
    std::size_t m = 0;
    for (; m + 4 <= table_->modes; m += 4) {
      FULLY_UNROLLED for (std::size_t i = 0; i < 4; ++i) sums[i] = add_term(m + i, sums[i]);
    }
    for (; m < table_->modes; ++m) sums[0] = add_term(m, sums[0]);
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
  }

  static HWY_INLINE unsigned bits_above(Real a, Real b) {
    std::array<std::uint8_t, 8> bits{};
    hn::StoreMaskBits(Vector(), a > splat(1 - slack) * b, bits.data());
    return bits[0] | bits[1] << 8U;
  }

  /// Of a group, as bits: those that the modes' swings could carry past a range or a peak. The
  /// vectors hold channels here, and the swings are the largest of any crossing.
  [[nodiscard]] unsigned open_channels(const LaneBlock& block, const BlockPlace& place,
                                       std::size_t first) const {
    unsigned for_ranges = 0;
    unsigned for_peaks = 0;
    Real at_rest = splat(0);
    const auto [early, late] = place.stages_in(*table_);
    const auto& [lows, highs] = table_->at_rest;
    for (std::size_t at = first; at < std::min(first + group, table_->channels); at += lanes) {
      const auto is_used = hn::FirstN(Vector(), table_->channels - at);
      const float* sizes = &weight_sizes_[first * table_->modes + at - first];
      const Real swing = sum_of_modes([&](std::size_t m, Real sum) HWY_ATTR {
        return add_product(load(sizes + m * group), splat(block.widest_swings[m]), sum);
      });
      const Real pull = hn::Neg(smaller(load(&lows[early + at]), load(&lows[late + at])));
      const Real push = larger(load(&highs[early + at]), load(&highs[late + at]));
      const auto size = [&](Real added) HWY_ATTR {
        return hn::IfThenElseZero(is_used,
                                  larger((pull + added) * load(&sweep_->weights.lows[at]),
                                         (push + added) * load(&sweep_->weights.highs[at])));
      };
      for_ranges |= (bits_above(push + swing, load(&sweep_->known.highs[at])) |
                     bits_above(pull + swing, hn::Neg(load(&sweep_->known.lows[at]))))
                    << (at - first);
      for_peaks |= bits_above(size(swing), splat(least_peak_)) << (at - first);
      at_rest = larger(at_rest, size(splat(0)));
    }
    if ((for_peaks & ~for_ranges) == 0) return for_ranges;
    // Crossings with high peaks have wide swings too, so each is set against its own.
    const float* largest = &largest_weights_[first / group * table_->modes];
    const Real reach =
        hn::MaxOfLanes(Vector(), at_rest) + sum_of_modes([&](std::size_t m, Real sum) HWY_ATTR {
          return add_product(splat(largest[m]), block.modes[m].swing, sum);
        });
    return bits_above(reach, peaks()) == 0 ? for_ranges : for_ranges | for_peaks;
  }

  [[nodiscard]] HWY_INLINE Real size_of(std::size_t channel, Real low, Real high) const {
    return larger(splat(-sweep_->weights.lows[channel]) * low,
                  splat(sweep_->weights.highs[channel]) * high);
  }

  [[nodiscard]] HWY_INLINE bool may_matter(std::size_t channel, Real low, Real high) const {
    return (bits_above(size_of(channel, low, high), peaks()) |
            bits_above(high, splat(sweep_->known.highs[channel])) |
            bits_above(hn::Neg(low), splat(-sweep_->known.lows[channel]))) != 0;
  }

  void search_four(const LaneBlock& block, const BlockPlace& place, std::size_t first,
                   unsigned open) {
    std::array<Real, 4> centres;
    std::array<Real, 4> tilts;
    std::array<Real, 4> radii;
    FULLY_UNROLLED for (std::size_t i = 0; i < 4; ++i) centres[i] = tilts[i] = radii[i] = splat(0);
    for (std::size_t m = 0; m < table_->modes; ++m) {
      const ModeLine& line = block.modes[m];
      FULLY_UNROLLED for (std::size_t i = 0; i < 4; ++i) {
        const Real weight = splat(weights(m)[first + i]);
        centres[i] = add_product(weight, line.centre, centres[i]);
        tilts[i] = add_product(weight, line.tilt, tilts[i]);
        radii[i] = add_product(magnitude(weight), line.radius, radii[i]);
      }
    }
    const auto [least, most] = corrections_range(place, first);
    FULLY_UNROLLED for (std::size_t i = 0; i < 4; ++i) {
      const Real reach = magnitude(tilts[i]) + radii[i];
      if ((open >> i & 1U) != 0 && may_matter(first + i, centres[i] - reach + splat(least[i]),
                                              centres[i] + reach + splat(most[i])))
        evaluate(block, place, first + i);
    }
  }

  [[nodiscard]] std::array<Four, 2> corrections_range(const BlockPlace& place,
                                                      std::size_t first) const {
    if (table_->correction_rows == 0) return {};
    const float* row = &table_->corrections[place.front.row * table_->stride + first];
    std::array range{load_four(row), load_four(row)};
    for (std::size_t at = place.front.row; at <= place.back.row; ++at) {
      const Four next = load_four(row += table_->stride);
      range = {lesser(range[0], next), greater(range[1], next)};
    }
    return range;
  }

  HWY_NOINLINE void evaluate(const LaneBlock& block, const BlockPlace& place, std::size_t channel) {
    BlockRows sums;
    FULLY_UNROLLED for (std::size_t i = 0; i < sums.size(); ++i) {
      sums[i] = splat(table_->correction_rows == 0
                          ? 0
                          : place.between(place.map(place.first + i))
                                .value(&table_->corrections[channel], table_->stride));
    }
    for (std::size_t m = 0; m < table_->modes; ++m) {
      const Real weight = splat(weights(m)[channel]);
      FULLY_UNROLLED for (std::size_t i = 0; i < sums.size(); ++i) sums[i] =
          add_product(weight, block.rows[m][i], sums[i]);
    }
    Real low = sums[0];
    Real high = sums[0];
    FULLY_UNROLLED for (const Real sum : sums) low = smaller(low, sum), high = larger(high, sum);
    take(channel, low, high);
  }

  void search_passings(const LaneBlock& block, const BlockPlace& place, std::size_t number,
                       unsigned open) {
    const std::vector<Passing>& passings = table_->passings[number];
    std::size_t& next = next_passings_[number];
    for (; next < passings.size() && passings[next].place < place.end; ++next) {
      const auto [at, channel, correction] = passings[next];
      if (at < place.start || (open >> channel % group & 1U) == 0) continue;
      const double row = (at - place.start) * place.rows_per_place;
      const std::size_t before = std::min(static_cast<std::size_t>(row), block_steps - 1);
      Real earlier = splat(correction);
      Real later = earlier;
      for (std::size_t m = 0; m < table_->modes; ++m) {
        earlier = add_product(splat(weights(m)[channel]), block.rows[m][before], earlier);
        later = add_product(splat(weights(m)[channel]), block.rows[m][before + 1], later);
      }
      const Real value = add_product(splat(static_cast<float>(row - static_cast<double>(before))),
                                     later - earlier, earlier);
      take(channel, value, value);
    }
  }

  HWY_INLINE void take(std::size_t channel, Real low, Real high) {
    float& known_low = sweep_->known.lows[channel];
    float& known_high = sweep_->known.highs[channel];
    if (any_above(splat(known_low), low)) known_low = hn::GetLane(hn::MinOfLanes(Vector(), low));
    if (any_above(high, splat(known_high)))
      known_high = hn::GetLane(hn::MaxOfLanes(Vector(), high));
    const Real size = size_of(channel, low, high);
    if (!any_above(size, peaks())) return;
    float* channels = &sweep_->channels[lane_];
    store(where_above(size, peaks(), splat(static_cast<float>(channel)), load(channels)), channels);
    set_peaks(larger(size, peaks()));
  }

  ChannelSweep* sweep_;
  const ChannelTable* table_;
  std::size_t lane_;
  float least_peak_ = 0;
  std::vector<float> largest_weights_;  // of sizes, by group and mode
  Aligned<float> weight_sizes_;         // by group, mode and channel
  std::vector<std::size_t> next_passings_;
};

void sweep_lanes(const LaneRecurrence& steps, std::size_t lane, const ModalRows& crawl, RowMap map,
                 std::span<ChannelSweep> sweeps, SpeedLanes* swings) {
  std::array<std::vector<BlockSearch>, 2> searches;
  auto& [of_displacements, of_accelerations] = searches;
  for (ChannelSweep& sweep : sweeps)
    (sweep.of_accelerations ? of_accelerations : of_displacements).emplace_back(sweep, lane);
  LaneMotion motion(steps, lane);
  BlockPlace place(map, crawl.rows);
  for (std::size_t first = 0; first < steps.rows; first += block_steps) {
    place.move_to(first);
    const auto search = [&](std::vector<BlockSearch>& all, LaneBlock& block,
                            const ModalRows* reference) HWY_ATTR {
      if (!all.empty()) block.enclose(reference, place);
      for (BlockSearch& one : all) one.search(block, place);
    };
    of_accelerations.empty() ? motion.advance<false>(first) : motion.advance<true>(first);
    search(of_displacements, motion.displacements, &crawl);
    for (std::size_t m = 0; !of_displacements.empty() && m < steps.gain.size(); ++m)
      store(larger(load(&swings[m][lane]), motion.displacements.modes[m].swing), &swings[m][lane]);
    search(of_accelerations, motion.accelerations, nullptr);
    while (!of_accelerations.empty() && motion.gather_corners(first))
      search(of_accelerations, motion.at_corners, nullptr);
  }
}

void sweep_channels(const LaneRecurrence& steps, const ModalRows& crawl, RowMap map,
                    std::span<ChannelSweep> sweeps, SpeedLanes* swings) {
  for (std::size_t lane = 0; lane < speed_lanes; lane += lanes)
    sweep_lanes(steps, lane, crawl, map, sweeps, swings);
}

}  // namespace
}  // namespace viaduct::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace viaduct {

HWY_EXPORT(sweep_channels);

std::vector<SpeedLanes> host_sweep_channels(const LaneRecurrence& steps, const ModalRows& crawl,
                                            RowMap map, std::span<ChannelSweep> sweeps) {
  std::vector<SpeedLanes> swings(steps.gain.size());
  HWY_DYNAMIC_DISPATCH(sweep_channels)(steps, crawl, map, sweeps, swings.data());
  return swings;
}

}  // namespace viaduct
#endif
