// The checks of EN 1991-2 and EN 1990 Annex A2.
#include "bridge/checks/definitions.hpp"

#include <array>

#include "bridge/checks/check_evaluator.hpp"
#include "bridge/solvers/response_recovery.hpp"

namespace viaduct::bridge {
namespace {

using Sample = const CheckEvaluator&;
using Largest = const Extreme&;

template <Property key>
bool has_key(const Study& study) {
  return study.mean.has(key);
}
bool twists(const Study& study) { return study.twists(); }
bool has_vehicles(const Study& study) { return study.has_vehicles(); }
bool has_forces(const Study& study) { return study.layout.traits().gives_forces; }
// A frame's deck is built into its legs.
bool has_bearings(const Study& study) { return has_forces(study) && !study.layout.portal; }

// Where the place of a displacement is not known, it may be in the shortest span.
Comparison deflection(Sample sample, Largest sag) {
  const Structure& structure = *sample.bridge().structure;
  const double ratio = sample.limits().span_over_deflection;
  if (!sag.location.is_known()) return {sag.value, structure.shortest_span() / ratio};
  const double span = structure.span_at(sag.location.x);
  return {sag.value * span, span / ratio};
}

double twist_allowed(Sample sample, double speed_kmh) {
  return sample.limits().twist.value_or(twist_limit(sample.bridge().speed_factor * speed_kmh));
}

Comparison twist(Sample sample, Largest largest) {
  return {largest.value, twist_allowed(sample, sample.study().speeds_kmh.back())};
}

Comparison uplift(Sample sample, Largest pull) {
  return {pull.value, permanent_reaction(sample.bridge(), pull.location)};
}

Comparison end_rotation(Sample sample, Largest rotation) {
  return {rotation.value, sample.property(Property::end_rotation_limit)};
}

Comparison over_lm71(Sample sample, Largest largest) {
  const double lm71 = sample.classified(largest.effect) *
                      sample.bridge().model->channels_of(largest.effect)->lm71.on_one_track;
  return {largest.value * sample.defect_factor(largest.crossing.train) / lm71,
          sample.factors().lm71};
}

// clang-format off
/// A `Rule` is a row's number, so a new check goes last.
constexpr auto definitions = std::to_array<CheckDefinition>({
    {.name = "acceleration", .title = "deck acceleration", .unit = "m/s2",
     .clause = "EN 1990 A2.4.4.2.1",
     .source = CheckInput::peaks,
     .limit_key = Property::acceleration_limit,
     .compare = [](Sample sample, Largest peak) -> Comparison {
       return {peak.value, sample.limits().acceleration};
     }},
    // A user's solver gives no effects, so there its peak is read.
    {.name = "deflection", .title = "deflection under the trains", .unit = "m",
     .clause = "EN 1990 A2.4.4.2.3",
     .peak = Quantity::displacement, .effect = Effect::sag,
     .limit_key = Property::span_over_deflection, .compare = deflection},
    {.name = "lm71_deflection", .title = "deflection under LM71", .unit = "m",
     .clause = "EN 1990 A2.4.4.2.3", .variant_of = "deflection",
     .source = CheckInput::deck, .effect = Effect::sag,
     .limit_key = Property::span_over_deflection, .compare = deflection},
    {.name = "twist", .title = "twist under the trains", .unit = "m",
     .clause = "EN 1990 A2.4.4.2.2",
     .effect = Effect::twist, .applies = twists,
     .limit_key = Property::twist_limit, .compare = twist, .limit_at = twist_allowed},
    {.name = "lm71_twist", .title = "twist under LM71", .unit = "m",
     .clause = "EN 1990 A2.4.4.2.2", .variant_of = "twist",
     .source = CheckInput::deck, .effect = Effect::twist, .applies = twists,
     .limit_key = Property::twist_limit, .compare = twist, .limit_at = twist_allowed},
    {.name = "track_defects", .title = "acceleration with track defects", .unit = "m/s2",
     .clause = "EN 1991-2 6.4.6.4", .variant_of = "acceleration",
     .source = CheckInput::peaks,
     .limit_key = Property::acceleration_limit,
     .compare = [](Sample sample, Largest peak) -> Comparison {
       return {peak.value * sample.defect_factor(peak.crossing.train),
               sample.limits().acceleration};
     }},
    {.name = "dynamic_factor", .title = "trains over LM71 in bending", .unit = "",
     .clause = "EN 1991-2 6.4.6.5", .required = false,
     .effect = Effect::moment, .compare = over_lm71},
    {.name = "dynamic_factor_shear", .title = "trains over LM71 in shear", .unit = "",
     .clause = "EN 1991-2 6.4.6.5", .required = false,
     .effect = Effect::shear, .applies = has_forces, .compare = over_lm71},
    {.name = "dynamic_increment", .title = "dynamic over static deflection", .unit = "",
     .clause = "EN 1991-2 Annex C", .required = false,
     .effect = Effect::sag, .is_over_static = true,
     .compare = [](Sample sample, Largest ratio) -> Comparison {
       const double speed = sample.bridge().speed(ratio.crossing.speed_kmh);
       return {ratio.value, 1 + dynamic_increment(speed, sample.factors().determinant_length,
                                                  sample.first_frequency_hz())};
     }},
    {.name = "frequency_band_lower", .title = "first frequency, lower bound", .unit = "Hz",
     .clause = "EN 1991-2 6.4.4", .required = false,
     .source = CheckInput::deck, .bound = Bound::lower,
     .compare = [](Sample sample, Largest /*none*/) -> Comparison {
       return {sample.first_frequency_hz(),
               lowest_usual_frequency_hz(sample.factors().determinant_length)};
     }},
    {.name = "frequency_band_upper", .title = "first frequency, upper bound", .unit = "Hz",
     .clause = "EN 1991-2 6.4.4", .required = false,
     .source = CheckInput::deck,
     .compare = [](Sample sample, Largest /*none*/) -> Comparison {
       return {sample.first_frequency_hz(),
               highest_usual_frequency_hz(sample.factors().determinant_length)};
     }},
    {.name = "additional_damping", .title = "additional damping used", .unit = "%",
     .clause = "EN 1991-2 6.4.6.4", .required = false,
     .source = CheckInput::deck,
     .compare = [](Sample sample, Largest /*none*/) -> Comparison {
       const double allowed = sample.factors().additional_damping_percent;
       return {sample.study().analysis.additional_damping ? allowed : 0, allowed};
     }},
    {.name = "comfort", .title = "passenger comfort", .unit = "m/s2",
     .clause = "EN 1990 A2.4.4.3.1", .required = false,
     .source = CheckInput::peaks, .peak = Quantity::vehicle_acceleration,
     .applies = has_vehicles, .limit_key = Property::comfort_limit,
     .compare = [](Sample sample, Largest peak) -> Comparison {
       return {peak.value, sample.limits().comfort};
     }},
    {.name = "wheel_unloading", .title = "wheel unloading", .unit = "",
     .clause = "", .required = false,
     .source = CheckInput::peaks, .peak = Quantity::wheel_unloading,
     .applies = has_vehicles, .limit_key = Property::unloading_limit,
     .compare = [](Sample sample, Largest peak) -> Comparison {
       return {peak.value, sample.limits().wheel_unloading};
     }},
    {.name = "uplift", .title = "uplift force under the trains", .unit = "N",
     .clause = "EN 1990 A2.4.4.1",
     .effect = Effect::uplift, .applies = has_bearings, .bound = Bound::uplift, .compare = uplift},
    {.name = "lm71_uplift", .title = "uplift force under LM71", .unit = "N",
     .clause = "EN 1990 A2.4.4.1", .variant_of = "uplift",
     .source = CheckInput::deck, .effect = Effect::uplift, .applies = has_bearings,
     .bound = Bound::uplift, .compare = uplift},
    {.name = "end_rotation", .title = "end rotation under the trains", .unit = "rad",
     .clause = "EN 1990 A2.4.4.2.3",
     .effect = Effect::rotation, .applies = has_key<Property::end_rotation_limit>,
     .limit_key = Property::end_rotation_limit, .compare = end_rotation},
    {.name = "lm71_end_rotation", .title = "end rotation under LM71", .unit = "rad",
     .clause = "EN 1990 A2.4.4.2.3", .variant_of = "end_rotation", .source = CheckInput::deck,
     .effect = Effect::rotation, .applies = has_key<Property::end_rotation_limit>,
     .limit_key = Property::end_rotation_limit, .compare = end_rotation},
});
// clang-format on

static_assert(definitions[static_cast<std::size_t>(Rule::lm71_uplift)].name == "lm71_uplift");

}  // namespace

std::span<const CheckDefinition> check_definitions() { return definitions; }

std::vector<Rule> all_rules() {
  std::vector<Rule> rules(definitions.size());
  for (std::size_t row = 0; row < rules.size(); ++row) rules[row] = static_cast<Rule>(row);
  return rules;
}

bool is_waived(const Study& study, Rule rule) {
  return study.waives(definition_of(rule).name) || study.waives(definition_of(rule).variant_of);
}

std::vector<Rule> verdict_rules(const Study& study) {
  std::vector<Rule> rules = all_rules();
  std::erase_if(rules, [&](Rule rule) {
    return !definition_of(rule).required || !definition_of(rule).applies(study) ||
           is_waived(study, rule);
  });
  return rules;
}

}  // namespace viaduct::bridge
