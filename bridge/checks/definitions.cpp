// The checks of EN 1991-2 and EN 1990 Annex A2.
#include "bridge/checks/definitions.hpp"

#include <boost/algorithm/string/replace.hpp>

#include <array>

#include "bridge/checks/check_evaluator.hpp"
#include "bridge/model/comfort_chart.hpp"
#include "bridge/solvers/response_recovery.hpp"

namespace viaduct::bridge {
namespace {

using Sample = const CheckEvaluator&;
using Largest = const Extreme&;

template <Property key>
bool has_key(const Study& study) {
  return study.mean.has(key);
}
bool twists(const Study& study) { return study.twists() && !study.layout.lacks_twist; }
bool has_vehicles(const Study& study) { return study.has_vehicles(); }
bool has_forces(const Study& study) { return study.layout.traits().gives_forces; }
// A frame's deck is built into its legs.
bool has_bearings(const Study& study) {
  return study.layout.traits().knows_its_form() && !study.layout.portal;
}
bool has_reactions(const Study& study) { return has_bearings(study) && !study.layout.lacks_uplift; }

bool knows_depth(const Study& study) {
  return has_bearings(study) && (study.mean.has(Property::deck_depth) || study.layout.section ||
                                 study.layout.takes(Property::thickness));
}
bool has_moving_ends(const Study& study) {
  const std::vector<double>& marks = study.layout.ends_and_supports;
  const auto gives_way = [&](int support) {
    return study.mean[{Property::support_stiffness, support}].value_or(rigid) != rigid;
  };
  const auto can_step = [&](const Articulation& at) {
    const auto support = std::ranges::find(marks, at.x);
    return at.is_joint &&
           (support == marks.end() || gives_way(static_cast<int>(support - marks.begin())));
  };
  return has_bearings(study) &&
         (study.layout.traits().is_spatial || marks[1] > 0 || marks.end()[-2] < marks.back() ||
          gives_way(1) || gives_way(study.layout.spans + 1) ||
          std::ranges::any_of(study.layout.articulations, can_step));
}
bool has_angle_limit(const Study& study) {
  return has_bearings(study) && study.mean.has(Property::joint_rotation_limit);
}
bool is_on_comfort_chart(const Study& study) {
  const std::vector<double>& marks = study.layout.ends_and_supports;
  const auto is_too_long = [](double from, double to) {
    return to - from > comfort_chart_longest_span;
  };
  return study.highest_line_speed_kmh() <= comfort_chart_highest_kmh + 1e-6 &&
         std::ranges::adjacent_find(marks, is_too_long) == marks.end();
}

constexpr double milli = 1e3, kilo = 1e-3;  // the factors that put a term into those units

double line_speed(Sample sample, double speed_kmh) {
  return sample.bridge().speed_factor * speed_kmh / design_speed_factor;
}
double highest_speed(Sample sample) { return sample.study().speeds_kmh.back(); }

// Where the place of a displacement is not known, it may be in the shortest span.
Comparison deflection(Sample sample, Largest sag) {
  const Structure& structure = *sample.bridge().structure;
  const double ratio = sample.limits().span_over_deflection;
  const bool is_placed = sag.location.is_known();
  const double span = is_placed ? structure.span_at(sag.location.x) : structure.shortest_span();
  return {sag.value * (is_placed ? span : 1), span / ratio, {span, ratio}};
}

Comparison lm71_deflection(Sample sample, Largest sag) {
  const auto [bare, limit, terms] = deflection(sample, sag);
  const double alpha = sample.limits().lm71_factor;
  const double phi = sample.limits().deflection_takes_phi ? sample.factors().lm71 : 1;
  return {alpha * phi * bare, limit, {alpha, phi, milli * bare, terms[0], terms[1]}};
}

/// The same comparison for α·Φ times the static value, which its formula has in that unit.
template <Comparison (*compare)(Sample, Largest), bool is_a_force = false>
Comparison under_lm71(Sample sample, Largest largest) {
  const auto [bare, limit, terms] = compare(sample, largest);
  const double alpha = sample.limits().lm71_factor;
  const double phi = sample.factors().lm71;
  return {alpha * phi * bare, limit, {alpha, phi, (is_a_force ? kilo : milli) * bare, terms[0]}};
}

double twist_allowed(Sample sample, double speed_kmh) {
  return sample.limits().twist.value_or(twist_limit(sample.bridge().speed_factor * speed_kmh));
}

Comparison twist(Sample sample, Largest largest) {
  return {largest.value, twist_allowed(sample, highest_speed(sample)), {highest_speed(sample)}};
}

Comparison uplift(Sample sample, Largest pull) {
  return {pull.value, permanent_reaction(sample.bridge(), pull.location)};
}

template <Property limit>
Comparison rotation(Sample sample, Largest angle) {
  return {angle.value, sample.property(limit)};
}

Comparison over_lm71(Sample sample, Largest largest) {
  const double lm71 = sample.limits().lm71_factor * to_si(sample.bridge(), largest.effect) *
                      sample.bridge().model->channels_of(largest.effect)->lm71.on_one_track;
  const double defects = sample.defect_factor(largest.crossing.train);
  const double unit = is_force(largest.effect) ? kilo : milli;
  return {largest.value * defects / lm71,
          sample.factors().lm71,
          {defects, unit * largest.value, unit * lm71}};
}

Comparison end_displacement(Sample sample, Largest angle) {
  const double alpha = sample.limits().lm71_factor;
  const double depth = *depth_at_ends(sample.study().layout, *sample.bridge().properties);
  return {alpha * angle.value * depth,
          sample.limits().end_displacement_mm / milli,
          {alpha, milli * angle.value, depth}};
}

double step_allowed(Sample sample, double speed_kmh) {
  const auto given_mm = sample.limits().end_step_mm;
  return given_mm ? *given_mm / milli : end_step_limit(line_speed(sample, speed_kmh));
}

Comparison end_step(Sample sample, Largest step) {
  const double alpha = sample.limits().lm71_factor;
  return {alpha * step.value,
          step_allowed(sample, highest_speed(sample)),
          {alpha, milli * step.value, line_speed(sample, highest_speed(sample))}};
}

Comparison comfort_at(Sample sample, Largest sag, double speed_kmh) {
  const Structure& structure = *sample.bridge().structure;
  const double span = structure.span_at(sag.location.x);
  const double k = comfort_span_factor(structure);
  const double chart = comfort_chart(span, line_speed(sample, speed_kmh));
  const double b = sample.limits().comfort;
  const double phi = sample.factors().lm71;
  return {phi * sag.value * span,
          span / std::max(usual_span_over_deflection, k * chart / b),
          {phi, milli * sag.value * span, span, k, chart, b}};
}

double comfort_used(Sample sample, Largest sag, double speed_kmh) {
  const auto [value, limit, terms] = comfort_at(sample, sag, speed_kmh);
  return value / limit;
}

/// Each span has a limit of its own, so the largest deflection need not be the worst.
Extreme least_comfortable(Sample sample, double speed_kmh) {
  const OutputChannels& sags = *sample.bridge().model->channels_of(Effect::sag);
  Extreme worst{Effect::sag, 0, sags.locations.front(), {sample.bridge().sample}};
  for (auto location = sags.locations.begin(); const StaticRanges& ranges : sags.lm71.ranges) {
    const Extreme own{Effect::sag,
                      to_si(sample.bridge(), Effect::sag) * largest_size({&ranges.on_one_track, 1}),
                      *location++, worst.crossing};
    if (comfort_used(sample, own, speed_kmh) > comfort_used(sample, worst, speed_kmh)) worst = own;
  }
  return worst;
}

/// Each girder's first frequency beside one bound of the code's band.
std::vector<Comparison> against_band(Sample sample, double (*bound)(double)) {
  const Structure& deck = *sample.bridge().structure;
  std::vector<Comparison> all;
  for (const DeckPart girder : deck.girders()) {
    const double length =
        sample.limits().determinant_length.value_or(determinant_length(deck, girder));
    all.push_back({sample.bridge().first_frequency(all.size()) / two_pi, bound(length), {length}});
  }
  return all;
}
double share_of_limit(const Comparison& one) { return one.value / one.limit; }

// clang-format off
/// A `Rule` is a row's number, so a new check goes last.
constexpr auto definitions = std::to_array<CheckDefinition>({
    {.name = "acceleration", .title = "deck acceleration", .unit = "m/s2",
     .clause = "EN 1990 A2.4.4.2.1", .formula = "the peak a, with no track defects",
     .source = CheckInput::peaks,
     .limit_key = Property::acceleration_limit,
     .compare = [](Sample sample, Largest peak) -> Comparison {
       return {peak.value, sample.limits().acceleration};
     }},
    // A user's solver gives no effects, so there its peak is read.
    {.name = "deflection", .title = "deflection under the trains", .unit = "m",
     .clause = "EN 1990 A2.4.4.2.3", .formula = "δ ≤ L/n = {} m / {}",
     .peak = Quantity::displacement, .effect = Effect::sag,
     .limit_key = Property::span_over_deflection, .compare = deflection},
    {.name = "lm71_deflection", .title = "deflection under LM71", .unit = "m",
     .clause = "EN 1990 A2.4.4.2.3", .formula = "α·Φ·δ = {} × {} × {} mm ≤ L/n = {} m / {}",
     .variant_of = "deflection", .source = CheckInput::deck, .effect = Effect::sag,
     .limit_key = Property::span_over_deflection, .compare = lm71_deflection},
    {.name = "twist", .title = "twist under the trains", .unit = "m",
     .clause = "EN 1990 A2.4.4.2.2", .formula = "t over 3 m ≤ the limit for {} km/h",
     .effect = Effect::twist, .applies = twists,
     .limit_key = Property::twist_limit, .compare = twist, .limit_at = twist_allowed},
    {.name = "lm71_twist", .title = "twist under LM71", .unit = "m",
     .clause = "EN 1990 A2.4.4.2.2", .formula = "α·Φ·t = {} × {} × {} mm ≤ the limit for {} km/h",
     .variant_of = "twist", .source = CheckInput::deck, .effect = Effect::twist, .applies = twists,
     .limit_key = Property::twist_limit, .compare = under_lm71<twist>, .limit_at = twist_allowed},
    {.name = "track_defects", .title = "acceleration with track defects", .unit = "m/s2",
     .clause = "EN 1991-2 6.4.6.4", .formula = "the factor for track defects × a = {} × {} m/s²",
     .variant_of = "acceleration", .source = CheckInput::peaks,
     .limit_key = Property::acceleration_limit,
     .compare = [](Sample sample, Largest peak) -> Comparison {
       const double factor = sample.defect_factor(peak.crossing.train);
       return {peak.value * factor, sample.limits().acceleration, {factor, peak.value}};
     }},
    {.name = "dynamic_factor", .title = "trains over LM71 in bending", .unit = "",
     .clause = "EN 1991-2 6.4.6.5", .formula = "track defects × trains / (α·LM71) = {} × {} / {} ≤ Φ",
     .required = false, .effect = Effect::moment, .compare = over_lm71},
    {.name = "dynamic_factor_shear", .title = "trains over LM71 in shear", .unit = "",
     .clause = "EN 1991-2 6.4.6.5", .formula = "track defects × trains / (α·LM71) = {} × {} / {} ≤ Φ",
     .required = false, .effect = Effect::shear, .applies = has_forces, .compare = over_lm71},
    {.name = "dynamic_increment", .title = "dynamic over static deflection", .unit = "",
     .clause = "EN 1991-2 Annex C",
     .formula = "the ratio ≤ 1 + φ′, for K = v / (2·L·n₀) = {} m/s / (2 × {} m × {} Hz)",
     .required = false, .effect = Effect::sag, .is_over_static = true,
     .compare = [](Sample sample, Largest ratio) -> Comparison {
       const double speed = sample.bridge().speed(ratio.crossing.speed_kmh);
       const double length = sample.factors().determinant_length;
       const double hz = sample.first_frequency_hz();
       return {ratio.value, 1 + dynamic_increment(speed, length, hz), {speed, length, hz}};
     }},
    {.name = "frequency_band_lower", .title = "first frequency, lower bound", .unit = "Hz",
     .clause = "EN 1991-2 6.4.4", .formula = "n₀ ≥ 80/L, or 23.58·L^−0.592 over 20 m, for L = {} m",
     .required = false, .source = CheckInput::deck, .bound = Bound::lower,
     .compare = [](Sample sample, Largest /*none*/) -> Comparison {
       return std::ranges::min(against_band(sample, lowest_usual_frequency_hz), {}, share_of_limit);
     }},
    {.name = "frequency_band_upper", .title = "first frequency, upper bound", .unit = "Hz",
     .clause = "EN 1991-2 6.4.4", .formula = "n₀ ≤ 94.76·L^−0.748, for L = {} m",
     .required = false, .source = CheckInput::deck,
     .compare = [](Sample sample, Largest /*none*/) -> Comparison {
       return std::ranges::max(against_band(sample, highest_usual_frequency_hz), {}, share_of_limit);
     }},
    {.name = "additional_damping", .title = "additional damping used", .unit = "%",
     .clause = "EN 1991-2 6.4.6.4", .formula = "the damping added ≤ Δζ for this span",
     .required = false, .source = CheckInput::deck,
     .applies = [](const Study& study) { return study.limits.edition == Edition::of_2003; },
     .compare = [](Sample sample, Largest /*none*/) -> Comparison {
       const double allowed = sample.factors().additional_damping_percent;
       return {sample.study().analysis.additional_damping ? allowed : 0, allowed};
     }},
    {.name = "comfort", .title = "passenger comfort", .unit = "m/s2",
     .clause = "EN 1990 A2.4.4.3.1", .formula = "the peak acceleration of a vehicle's body",
     .required = false, .source = CheckInput::peaks, .peak = Quantity::vehicle_acceleration,
     .applies = has_vehicles, .limit_key = Property::comfort_limit,
     .compare = [](Sample sample, Largest peak) -> Comparison {
       return {peak.value, sample.limits().comfort};
     }},
    {.name = "wheel_unloading", .title = "wheel unloading", .unit = "",
     .clause = "", .formula = "the load that a wheel loses / its load at rest",
     .required = false, .source = CheckInput::peaks, .peak = Quantity::wheel_unloading,
     .applies = has_vehicles, .limit_key = Property::unloading_limit,
     .compare = [](Sample sample, Largest peak) -> Comparison {
       return {peak.value, sample.limits().wheel_unloading};
     }},
    {.name = "uplift", .title = "uplift force under the trains", .unit = "N",
     .clause = "EN 1990 A2.4.4.1", .formula = "the pull R ≤ the bearing's permanent reaction",
     .effect = Effect::uplift, .applies = has_reactions, .bound = Bound::uplift, .compare = uplift},
    {.name = "lm71_uplift", .title = "uplift force under LM71", .unit = "N",
     .clause = "EN 1990 A2.4.4.1", .formula = "α·Φ·R = {} × {} × {} kN ≤ the permanent reaction",
     .variant_of = "uplift", .source = CheckInput::deck, .effect = Effect::uplift,
     .applies = has_reactions, .bound = Bound::uplift, .compare = under_lm71<uplift, true>},
    {.name = "end_rotation", .title = "end rotation under the trains", .unit = "rad",
     .clause = "EN 1990 A2.4.4.2.3", .formula = "θ ≤ the railway's limit",
     .effect = Effect::rotation, .applies = has_key<Property::end_rotation_limit>,
     .limit_key = Property::end_rotation_limit, .compare = rotation<Property::end_rotation_limit>},
    {.name = "lm71_end_rotation", .title = "end rotation under LM71", .unit = "rad",
     .clause = "EN 1990 A2.4.4.2.3", .formula = "α·Φ·θ = {} × {} × {} mrad",
     .variant_of = "end_rotation", .source = CheckInput::deck, .effect = Effect::rotation,
     .applies = has_key<Property::end_rotation_limit>, .limit_key = Property::end_rotation_limit,
     .compare = under_lm71<rotation<Property::end_rotation_limit>>},
    {.name = "joint_rotation", .title = "angle between decks under LM71", .unit = "rad",
     .clause = "EN 1990 A2.4.4.2.3", .formula = "α·Φ·(θ₁ + θ₂) = {} × {} × {} mrad",
     .source = CheckInput::deck, .effect = Effect::end_angle, .applies = has_angle_limit,
     .limit_key = Property::joint_rotation_limit,
     .compare = under_lm71<rotation<Property::joint_rotation_limit>>},
    {.name = "end_displacement", .title = "longitudinal movement at a deck's end", .unit = "m",
     .clause = "EN 1991-2 6.5.4.5.2", .formula = "α·θ·h = {} × {} mrad × {} m",
     .source = CheckInput::deck, .effect = Effect::end_angle, .applies = knows_depth,
     .compare = end_displacement},
    {.name = "end_step", .title = "vertical step at a deck's end", .unit = "m",
     .clause = "EN 1991-2 6.5.4.5.2",
     .formula = "α·δ = {} × {} mm ≤ the limit for a line of {} km/h",
     .source = CheckInput::deck, .effect = Effect::end_step, .applies = has_moving_ends,
     .compare = end_step, .limit_at = step_allowed},
    {.name = "comfort_deflection", .title = "deflection for comfort", .unit = "m",
     .clause = "EN 1990 A2.4.4.3.2",
     .formula = "Φ·δ = {} × {} mm ≤ L / max(600, k·R/b) = {} m / max(600, {} × {} / {})",
     .required = false, .source = CheckInput::deck, .effect = Effect::sag,
     .applies = is_on_comfort_chart, .limit_key = Property::comfort_limit,
     .worst_at_rest = [](Sample sample) { return least_comfortable(sample, highest_speed(sample)); },
     .compare = [](Sample sample, Largest sag) { return comfort_at(sample, sag, highest_speed(sample)); },
     .limit_at = [](Sample sample, double speed_kmh) {
       return 1 / comfort_used(sample, least_comfortable(sample, speed_kmh), speed_kmh);
     }},
    {.name = "fatigue", .title = "fatigue damage", .unit = "",
     .clause = "EN 1991-2 6.9", .formula = "Miner's sum of the past and of the years to come ({}) = {} + {} ≤ 1",
     .source = CheckInput::traffic,
     .applies = [](const Study& study) { return study.fatigue.is_asked; }},
});
// clang-format on

static_assert(definitions[static_cast<std::size_t>(Rule::fatigue)].name == "fatigue");

}  // namespace

std::span<const CheckDefinition> check_definitions() { return definitions; }

std::vector<Rule> all_rules() {
  std::vector<Rule> rules(definitions.size());
  for (std::size_t row = 0; row < rules.size(); ++row) rules[row] = static_cast<Rule>(row);
  return rules;
}

// The railway clauses have moved as a whole.
std::string clause_in(Edition edition, std::string_view clause) {
  std::string text(clause);
  if (edition == Edition::of_2003) return text;
  boost::replace_first(text, "EN 1991-2 6.", "EN 1991-2 8.");
  boost::replace_first(text, "EN 1990 A2.4.4", "EN 1990 A.2.9.4");
  return text;
}

bool is_required(const Study& study, Rule rule) {
  return definition_of(rule).required ||
         (rule == Rule::comfort_deflection && study.limits.requires_comfort);
}

bool is_waived(const Study& study, Rule rule) {
  return study.waives(definition_of(rule).name) || study.waives(definition_of(rule).variant_of);
}

std::vector<Rule> verdict_rules(const Study& study) {
  std::vector<Rule> rules = all_rules();
  std::erase_if(rules, [&](Rule rule) {
    return !is_required(study, rule) || !definition_of(rule).applies(study) ||
           is_waived(study, rule);
  });
  return rules;
}

std::vector<Rule> speed_rules(const Study& study) {
  std::vector<Rule> rules = verdict_rules(study);
  std::erase(rules, Rule::fatigue);
  return rules;
}

}  // namespace viaduct::bridge
