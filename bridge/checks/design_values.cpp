// The signed envelopes that go into a check of strength.
#include "bridge/checks/design_values.hpp"

#include <algorithm>
#include <cmath>

#include "bridge/checks/check_evaluator.hpp"

namespace viaduct::bridge {
namespace {

constexpr std::array value_columns{&DesignValue::permanent, &DesignValue::lm71,
                                   &DesignValue::with_sw0,  &DesignValue::sw2,
                                   &DesignValue::trains,    &DesignValue::total};

Range operator*(double factor, Range range) {
  return {static_cast<float>(factor * range.low), static_cast<float>(factor * range.high)};
}
Range operator+(Range one, Range other) { return {one.low + other.low, one.high + other.high}; }

Side side_of(const std::vector<Location>& locations, std::size_t i) {
  if (i + 1 < locations.size() && locations[i + 1] == locations[i]) return Side::before;
  return i > 0 && locations[i - 1] == locations[i] ? Side::after : Side::neither;
}

/// What rounding leaves of a zero, as of the moment at a hinge, would else seem to have a sign.
void clear_rounding(std::span<DesignValue> values) {
  float largest = 0;
  for (const DesignValue& value : values)
    largest = std::max({largest, value.total.high, -value.total.low});
  for (DesignValue& value : values) {
    for (const auto column : value_columns) {
      for (float* end : {&(value.*column).low, &(value.*column).high})
        *end = std::abs(*end) < 1e-5F * largest ? 0 : *end;
    }
  }
}

/// Of one effect, between its sections.
DesignValue value_at(std::span<const DesignValue> values, double x, Side side) {
  constexpr double position_tolerance = 1e-6;
  const auto next = std::ranges::lower_bound(values.begin(), values.end() - 1,
                                             x - position_tolerance, {}, &DesignValue::x);
  if (next == values.begin() || next->x < x + position_tolerance)
    return side == Side::after && next->side == Side::before ? next[1] : *next;
  const double share = (x - next[-1].x) / (next->x - next[-1].x);
  DesignValue between;
  for (const auto column : value_columns)
    between.*column = (1 - share) * next[-1].*column + share * (*next).*column;
  return between;
}

}  // namespace

Traffic DesignValue::governing(float Range::*sign) const {
  const std::array sizes{0.0F, std::abs(lm71.*sign), std::abs(with_sw0.*sign), std::abs(sw2.*sign),
                         std::abs(trains.*sign)};
  return static_cast<Traffic>(std::ranges::max_element(sizes) - sizes.begin());
}

Range DesignValue::traffic() const {
  Range all = with_sw0;
  all.widen(sw2);
  all.widen(trains);
  return all;
}

// Beside a train, the other track has LM71 (EN 1991-2, 6.4.6.1.2). The trains' range is that of
// either track, so LM71's is too.
std::vector<DesignValue> design_values(const Study& study, const BridgeSample& mean,
                                       const Profiles& profiles) {
  const double defects = largest_defect_factor(study, mean);
  std::vector<DesignValue> values;
  for (const auto& [effect, ranges] : profiles) {
    if (!is_force(effect)) continue;
    const OutputChannels& channels = *mean.model->channels_of(effect);
    for (std::size_t i = 0; i < ranges.size(); ++i) {
      const double x = channels.locations[i].x;
      const double factor = study.limits.lm71_factor * lm71_factor_at(study, *mean.structure, x);
      const auto& [on_one_track, lm71, with_sw0, of_sw2] = channels.lm71.ranges[i];
      const auto permanent = static_cast<float>(mean.mass * channels.permanent[i]);
      DesignValue& value = values.emplace_back(DesignValue{
          .effect = effect,
          .x = x,
          .side = side_of(channels.locations, i),
          .permanent = {permanent, permanent},
          .lm71 = factor * lm71,
          .with_sw0 = factor * with_sw0,
          .sw2 = study.has_heavy_traffic ? factor * of_sw2 : Range(),
          .trains = defects * ranges[i] + (study.layout.tracks - 1) * factor * on_one_track,
          .total = {}});
      value.total = value.permanent + value.traffic();
    }
    clear_rounding(std::span(values).last(ranges.size()));
  }
  return values;
}

void widen(std::vector<DesignValue>& values, const std::vector<double>& marks,
           std::span<const DesignValue> others, const std::vector<double>& other_marks,
           std::size_t scenario) {
  for (DesignValue& value : values) {
    const DesignValue other =
        value_at(std::ranges::equal_range(others, value.effect, {}, &DesignValue::effect),
                 corresponding(value.x, marks, other_marks), value.side);
    if (other.total.low < value.total.low) value.scenarios[0] = scenario;
    if (other.total.high > value.total.high) value.scenarios[1] = scenario;
    for (const auto column : value_columns) (value.*column).widen(other.*column);
  }
}

}  // namespace viaduct::bridge
