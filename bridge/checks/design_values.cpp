// The signed envelopes that go into a check of strength.
#include "bridge/checks/design_values.hpp"

#include <algorithm>
#include <cmath>

#include "bridge/checks/check_evaluator.hpp"
#include "bridge/solvers/force_table.hpp"

namespace viaduct::bridge {
namespace {

constexpr std::array value_columns{&DesignValue::permanent, &DesignValue::lm71,
                                   &DesignValue::with_sw0,  &DesignValue::sw2,
                                   &DesignValue::trains,    &DesignValue::total};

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

void widen(DesignValue& value, const DesignValue& other) {
  if (other.total.low < value.total.low) value.scenarios[0] = other.scenarios[0];
  if (other.total.high > value.total.high) value.scenarios[1] = other.scenarios[1];
  for (const auto column : value_columns) (value.*column).widen(other.*column);
}

std::span<const DesignValue> rows_of(Effect effect, std::span<const DesignValue> values) {
  return std::ranges::equal_range(values, effect, {}, &DesignValue::effect);
}

/// The sections at x, or else the empty place for them.
std::span<const DesignValue> rows_at(double x, std::span<const DesignValue> values) {
  return {std::ranges::lower_bound(values, x - position_tolerance, {}, &DesignValue::x),
          std::ranges::upper_bound(values, x + position_tolerance, {}, &DesignValue::x)};
}

/// Of one effect. Where it has no section on that side, it is the worst of those that it has there.
DesignValue value_at(std::span<const DesignValue> values, double x, Side side) {
  const auto here = rows_at(std::clamp(x, values.front().x, values.back().x), values);
  if (const auto own = std::ranges::find(here, side, &DesignValue::side); own != here.end())
    return *own;
  DesignValue value = *here.begin();
  for (const DesignValue& other : here) widen(value, other);
  if (!here.empty()) return value;
  const DesignValue& last = here.begin()[-1];
  const double share = (x - last.x) / (value.x - last.x);
  for (const auto column : value_columns)
    value.*column = (1 - share) * last.*column + share * value.*column;
  return value;
}

/// A girder that ends over a support rests on it with the shear at that end.
void add_girder_reactions(const Structure& deck, std::vector<DesignValue>& values) {
  std::vector<DesignValue> more;
  for (DesignValue value : rows_of(Effect::shear, values)) {
    if (deck.support_at(value.x) == nullptr || deck.articulation_at(value.x) == nullptr) continue;
    value.effect = Effect::reaction;
    for (const auto column : value_columns) {
      const auto [low, high] = value.*column;
      if (value.side == Side::before) value.*column = {0 - high, 0 - low};
    }
    more.push_back(value);
  }
  values.insert(values.end(), more.begin(), more.end());
}

void put_in_order(std::vector<DesignValue>& values) {
  std::ranges::stable_sort(
      values, {}, [](const DesignValue& one) { return std::tuple(one.effect, one.x, one.side); });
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
DesignValue design_value(const Study& study, const BridgeSample& mean,
                         const OutputChannels& channels, std::size_t i, Range of_trains) {
  constexpr std::array asides{0.0, -position_tolerance, position_tolerance};
  const double x = channels.locations[i].x;
  const Side side = side_of(channels.locations, i);
  const CodeFactors code = factors_at(study, mean, x + asides.at(static_cast<std::size_t>(side)));
  const double factor = study.limits.lm71_factor * code.lm71;
  const auto& [on_one_track, lm71, with_sw0, of_sw2] = channels.lm71.ranges[i];
  const auto permanent = static_cast<float>(mean.permanent(channels, i));
  DesignValue value{
      .effect = channels.effect,
      .x = x,
      .side = side,
      .permanent = {permanent, permanent},
      .lm71 = factor * lm71,
      .with_sw0 = factor * with_sw0,
      .sw2 = study.has_heavy_traffic ? factor * of_sw2 : Range(),
      .trains = code.track_defects * of_trains + (study.layout.tracks - 1) * factor * on_one_track,
      .total = {}};
  value.total = value.permanent + value.traffic();
  return value;
}

std::vector<DesignValue> design_values(const Study& study, const BridgeSample& mean,
                                       const Profiles& profiles) {
  std::vector<DesignValue> values;
  for (const auto& [effect, ranges] : profiles) {
    if (!is_force(effect) || effect == Effect::output) continue;
    for (std::size_t i = 0; i < ranges.size(); ++i)
      values.push_back(design_value(study, mean, *mean.model->channels_of(effect), i, ranges[i]));
    clear_rounding(std::span(values).last(ranges.size()));
  }
  add_girder_reactions(*mean.structure, values);
  put_in_order(values);
  return values;
}

// A section with two sides is at a kink or a jump, and so is added if only the scenario has it.
void widen(std::vector<DesignValue>& values, const std::vector<double>& marks,
           std::span<const DesignValue> others, const std::vector<double>& other_marks,
           std::size_t scenario) {
  const std::vector<DesignValue> known = values;
  for (const DesignValue& other : others) {
    const double x = corresponding(other.x, other_marks, marks);
    const auto own = rows_of(other.effect, known);
    if (other.side == Side::neither || own.empty() || !rows_at(x, own).empty()) continue;
    DesignValue& added = values.emplace_back(value_at(own, x, other.side));
    added.x = x;
    added.side = other.side;
  }
  put_in_order(values);
  for (DesignValue& value : values) {
    DesignValue other = value_at(rows_of(value.effect, others),
                                 corresponding(value.x, marks, other_marks), value.side);
    other.scenarios.fill(scenario);
    widen(value, other);
  }
}

}  // namespace viaduct::bridge
