// The scan with one channel in each vector lane, compiled for every instruction set.
#include "compute/channel_scan.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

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
constexpr std::size_t rows_at_once = 8, bounds_at_once = 4;
constexpr float slack = 1e-4F;  // far above what rounding takes from a bound

/// The least and the greatest value in each lane.
struct Ranges {
  Real low, high;
};

/// The search of as many channels as a vector holds. A lane beyond the channels holds those of the
/// next row, and has limits that nothing passes.
class LaneScan {
 public:
  /// It raises the peak, which is the largest size in any channel so far.
  LaneScan(const ChannelTable& table, const ModalRows& modal, RowMap map, ChannelScan& scan,
           std::size_t channel, float& peak)
      : table_(&table),
        modal_(&modal),
        map_(map),
        scan_(&scan),
        channel_(channel),
        peak_(&peak),
        found_(row_of(scan.found, 0)) {
    narrow_limits();
  }

  void search_stages(std::size_t first, std::size_t end) {
    for (; first < end; first += bounds_at_once) {
      const auto bounds = bound_stages(first, end - 1);
      for (std::size_t i = 0; i < std::min(bounds_at_once, end - first); ++i) {
        if (may_matter(bounds[i])) search_blocks(first + i);
      }
    }
    store(found_.low, &scan_->found.lows[channel_]);
    store(found_.high, &scan_->found.highs[channel_]);
  }

 private:
  using Bounds = std::array<Ranges, bounds_at_once>;

  [[nodiscard]] Ranges row_of(const ChannelRanges& ranges, std::size_t row) const {
    const std::size_t at = std::min(row, table_->stages - 1) * table_->stride + channel_;
    return {load(&ranges.lows[at]), load(&ranges.highs[at])};
  }

  [[nodiscard]] Real weight(std::size_t mode) const {
    return load(&table_->weights[mode * table_->stride + channel_]);
  }

  [[nodiscard]] bool may_matter(const Ranges& bound) const {
    return any_above(bound.high, limits_.high) || any_above(limits_.low, bound.low);
  }

  /// Says whether the peak rose.
  bool narrow_limits() {
    const auto is_used = hn::FirstN(Vector(), table_->channels - channel_);
    const Real sizes = hn::IfThenElseZero(is_used, larger(found_.high, hn::Neg(found_.low)));
    const bool rises = any_above(sizes, splat(*peak_));
    if (rises) *peak_ = hn::GetLane(hn::MaxOfLanes(Vector(), sizes));
    const Ranges known = row_of(scan_->known, 0);
    const Real low = larger(splat(-*peak_), smaller(found_.low, known.low));
    const Real high = smaller(splat(*peak_), larger(found_.high, known.high));
    limits_ = {hn::IfThenElse(is_used, splat(1 - slack) * low, splat(-HUGE_VALF)),
               hn::IfThenElse(is_used, splat(1 - slack) * high, splat(HUGE_VALF))};
    return rises;
  }

  /// Of some stages from the first on. Beyond the last, that is repeated.
  [[nodiscard]] HWY_INLINE Bounds bound_stages(std::size_t first, std::size_t last) const {
    std::array<Real, bounds_at_once> swings;
    swings.fill(splat(0));
    for (std::size_t m = 0; m < table_->modes; ++m) {
      FULLY_UNROLLED for (std::size_t i = 0; i < bounds_at_once; ++i) {
        const float swing = modal_->swings[std::min(first + i, last) * modal_->width + m];
        swings[i] = add_product(magnitude(weight(m)), splat(swing), swings[i]);
      }
    }
    Bounds bounds;
    FULLY_UNROLLED for (std::size_t i = 0; i < bounds_at_once; ++i) {
      const Ranges at_rest = row_of(table_->at_rest, first + i);
      bounds[i] = {at_rest.low - swings[i], at_rest.high + swings[i]};
    }
    return bounds;
  }

  /// The same for blocks, without the corrections.
  [[nodiscard]] HWY_INLINE Bounds bound_blocks(std::size_t first, std::size_t last) const {
    std::array<Real, bounds_at_once> centres;
    std::array<Real, bounds_at_once> tilts;
    std::array<Real, bounds_at_once> radii;
    centres.fill(splat(0));
    tilts.fill(splat(0));
    radii.fill(splat(0));
    for (std::size_t m = 0; m < table_->modes; ++m) {
      FULLY_UNROLLED for (std::size_t i = 0; i < bounds_at_once; ++i) {
        const std::size_t at = std::min(first + i, last) * modal_->width + m;
        centres[i] = add_product(weight(m), splat(modal_->centres[at]), centres[i]);
        tilts[i] = add_product(weight(m), splat(modal_->tilts[at]), tilts[i]);
        radii[i] = add_product(magnitude(weight(m)), splat(modal_->radii[at]), radii[i]);
      }
    }
    Bounds bounds;
    FULLY_UNROLLED for (std::size_t i = 0; i < bounds_at_once; ++i) {
      const Real reach = magnitude(tilts[i]) + radii[i];
      bounds[i] = {centres[i] - reach, centres[i] + reach};
    }
    return bounds;
  }

  // A block that lies in two stages is bounded for each, with the corrections of that one.
  void search_blocks(std::size_t stage) {
    const Ranges corrections = row_of(table_->of_corrections, stage);
    const std::size_t last =
        std::min(modal_->stage_starts[stage + 1], modal_->rows - 1) / ModalRows::block;
    for (std::size_t first = modal_->stage_starts[stage] / ModalRows::block; first <= last;
         first += bounds_at_once) {
      const Bounds bounds = bound_blocks(first, last);
      for (std::size_t i = 0; i < bounds_at_once && first + i <= last; ++i) {
        if (!may_matter({bounds[i].low + corrections.low, bounds[i].high + corrections.high}))
          continue;
        evaluate(first + i);
        scan_->evaluated.push_back({channel_ / ChannelTable::group, first + i});
        if (narrow_limits()) scan_->lead = {channel_ / ChannelTable::group, stage};
      }
    }
  }

  [[nodiscard]] HWY_INLINE Real correction_at(std::size_t row) const {
    if (table_->correction_rows == 0) return splat(0);
    const double place = map_(row);
    const int before =
        std::min(static_cast<int>(place), static_cast<int>(table_->correction_rows) - 2);
    const float* from = &table_->corrections[before * table_->stride + channel_];
    const Real earlier = load(from);
    return add_product(splat(std::min(static_cast<float>(place - before), 1.0F)),
                       load(from + table_->stride) - earlier, earlier);
  }

  HWY_INLINE void evaluate(std::size_t block) {
    const std::size_t width = modal_->width;
    const std::size_t end = std::min((block + 1) * ModalRows::block, modal_->rows);
    for (std::size_t first = block * ModalRows::block; first < end; first += rows_at_once) {
      std::array<Real, rows_at_once> sums;
      FULLY_UNROLLED for (std::size_t i = 0; i < rows_at_once; ++i) sums[i] =
          correction_at(first + i);
      const float* values = &modal_->values[first * width];
      for (std::size_t m = 0; m < table_->modes; ++m) {
        FULLY_UNROLLED for (std::size_t i = 0; i < rows_at_once; ++i) sums[i] =
            add_product(weight(m), splat(values[i * width + m]), sums[i]);
      }
      FULLY_UNROLLED for (std::size_t i = 0; i < rows_at_once; ++i) {
        if (first + i < end) found_ = {smaller(found_.low, sums[i]), larger(found_.high, sums[i])};
      }
    }
  }

  const ChannelTable* table_;
  const ModalRows* modal_;
  RowMap map_;
  ChannelScan* scan_;
  std::size_t channel_;
  float* peak_;
  Ranges found_, limits_{};
};

// Neighbouring speeds peak at about the same place, so that stage gives a high peak at once.
void scan_all(const ChannelTable& table, const ModalRows& modal, RowMap map, ChannelScan& scan) {
  float peak = 0;
  const std::size_t lead = scan.lead.group * ChannelTable::group;
  const std::size_t stage = std::min(scan.lead.part, modal.stages() - 1);
  for (std::size_t channel = lead; channel < std::min(lead + ChannelTable::group, table.channels);
       channel += lanes)
    LaneScan(table, modal, map, scan, channel, peak).search_stages(stage, stage + 1);
  const std::size_t all = (table.channels + lanes - 1) / lanes * lanes;
  for (std::size_t channel = lead; channel < lead + all; channel += lanes)
    LaneScan(table, modal, map, scan, channel % all, peak).search_stages(0, modal.stages());
}

HWY_INLINE Ranges widened(Ranges ranges, Real value) {
  return {smaller(ranges.low, value), larger(ranges.high, value)};
}

HWY_INLINE void store_ranges(Ranges ranges, ChannelRanges& to, std::size_t at) {
  store(ranges.low, &to.lows[at]);
  store(ranges.high, &to.highs[at]);
}

// Rows are taken together until they fill whole vectors.
void find_column_ranges(std::span<const float> rows, std::size_t width, ChannelRanges& found) {
  const std::size_t period = std::lcm(width, lanes);
  const std::size_t whole = rows.size() / period * period;
  const auto widen = [&](std::size_t at, float low, float high) {
    found.lows[at] = std::min(found.lows[at], low);
    found.highs[at] = std::max(found.highs[at], high);
  };
  for (std::size_t first = 0, column = 0; whole > 0 && first < period; first += lanes) {
    Ranges ranges{splat(0), splat(0)};
    for (std::size_t at = first; at < whole; at += period)
      ranges = widened(ranges, load(&rows[at]));
    std::array<float, lanes> lows{};
    std::array<float, lanes> highs{};
    store(ranges.low, lows.data());
    store(ranges.high, highs.data());
    for (std::size_t i = 0; i < lanes; ++i, column = column + 1 < width ? column + 1 : 0)
      widen(column, lows[i], highs[i]);
  }
  for (std::size_t at = whole; at < rows.size(); at += width) {
    for (std::size_t i = 0; i < width; ++i) widen(i, rows[at + i], rows[at + i]);
  }
}

/// A stage shares its last row with the next. Its last vector runs over into the next stage's row.
void bound_stage(const ModalRows& crawl, ChannelTable& table, std::size_t stage,
                 std::size_t channel) {
  constexpr std::size_t rows = ChannelTable::rows_per_stage + 1;
  const std::size_t first = stage * ChannelTable::rows_per_stage;
  const std::size_t stride = table.stride;
  std::array<Real, rows> sums;
  Ranges ranges{splat(0), splat(0)};
  const bool is_corrected = table.correction_rows > 0;
  const float* corrections = is_corrected ? &table.corrections[first * stride + channel] : nullptr;
  _Pragma("GCC unroll 17") for (std::size_t i = 0; i < rows; ++i) {
    sums[i] = is_corrected ? load(corrections + i * stride) : splat(0);
    ranges = widened(ranges, sums[i]);
  }
  store_ranges(ranges, table.of_corrections, stage * stride + channel);
  for (std::size_t m = 0; m < table.modes; ++m) {
    const Real weight = load(&table.weights[m * stride + channel]);
    const float* value = &crawl.values[first * crawl.width + m];
    _Pragma("GCC unroll 17") for (Real& sum : sums) {
      sum = add_product(weight, splat(*value), sum);
      value += crawl.width;
    }
  }
  ranges = {splat(0), splat(0)};
  _Pragma("GCC unroll 17") for (const Real sum : sums) ranges = widened(ranges, sum);
  store_ranges(ranges, table.at_rest, stage * stride + channel);
}

void bound_all(const ModalRows& crawl, ChannelTable& table) {
  for (std::size_t stage = 0; stage + 1 < table.stages; ++stage) {
    for (std::size_t channel = 0; channel < table.channels; channel += lanes)
      bound_stage(crawl, table, stage, channel);
  }
  for (ChannelRanges* ranges : {&table.of_corrections, &table.at_rest})
    store_ranges({splat(0), splat(0)}, *ranges, (table.stages - 1) * table.stride);
}

}  // namespace
}  // namespace viaduct::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace viaduct {

HWY_EXPORT(scan_all);
HWY_EXPORT(find_column_ranges);
HWY_EXPORT(bound_all);

ChannelRanges host_column_ranges(std::span<const float> rows, std::size_t width) {
  ChannelRanges found;
  found.assign(width, 0, 0);
  HWY_DYNAMIC_DISPATCH(find_column_ranges)(rows, width, found);
  return found;
}

void host_bound_stages(const ModalRows& crawl, ChannelTable& table) {
  table.stages = (crawl.rows + ChannelTable::rows_per_stage - 1) / ChannelTable::rows_per_stage + 1;
  const std::vector<float> zeros(table.stages * table.stride + ModalRows::padding);
  table.of_corrections = table.at_rest = {zeros, zeros};
  HWY_DYNAMIC_DISPATCH(bound_all)(crawl, table);
}

void host_scan(const ChannelTable& table, const ModalRows& modal, RowMap map, ChannelScan& scan) {
  HWY_DYNAMIC_DISPATCH(scan_all)(table, modal, map, scan);
}

}  // namespace viaduct
#endif
