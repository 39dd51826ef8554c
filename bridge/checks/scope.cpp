// Where a study covers less than the code asks for.
#include "bridge/checks/scope.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "bridge/checks/deck_ends.hpp"
#include "bridge/checks/definitions.hpp"
#include "bridge/checks/plausibility.hpp"
#include "bridge/decks/extreme_samples.hpp"
#include "bridge/solvers/direct_solver.hpp"
#include "bridge/solvers/response_recovery.hpp"

namespace viaduct::bridge {
namespace {

template <class... Args>
void narrow(bool applies, Scope& scope, fmt::format_string<Args...> text, Args&&... args) {
  if (applies) scope.narrowed.push_back(fmt::format(text, std::forward<Args>(args)...));
}

void add_trains(const Study& study, const Structure& deck, std::span<const double> given,
                Scope& scope) {
  const auto count_of = [&](std::string_view family) {
    return std::ranges::count_if(
        study.trains, [=](const Train& train) { return train.name.starts_with(family); });
  };
  constexpr int in_hslm_a = 10;
  const auto of_a = count_of("HSLM-A");
  const bool is_one_span = deck.spans() == 1 && !deck.has_legs();
  const auto [shortest, longest] = is_one_span && !study.layout.traits().is_imported
                                       ? likely_range(study, given, {Property::span, 1})
                                       : std::pair{deck.shortest_span(), deck.longest_span()};
  const bool lacks_b = of_a > 0 && count_of(hslm_b_name) == 0 && shortest < hslm_b_span;
  narrow(lacks_b && !is_one_span, scope, R"(no HSLM-B, which "HSLM" adds for a span under 7 m)");
  narrow(of_a == 0 && count_of(hslm_b_name) > 0 && (!is_one_span || longest >= hslm_b_span), scope,
         "no HSLM-A, which the code takes for this deck");
  if (lacks_b && is_one_span) {
    omit(study,
         {std::string(hslm_b_name),
          R"(the code takes it for a single span under 7 m; write "HSLM" among the trains)"},
         scope);
  }
  if (is_one_span && of_a > 0 && count_of(hslm_b_name) > 0 && shortest < hslm_b_span &&
      longest >= hslm_b_span)
    scope.assumed.emplace_back(
        "the samples lie on both sides of 7 m, so each has both HSLM-A and HSLM-B, which is "
        "severe");
  narrow(of_a > 0 && of_a < in_hslm_a, scope, "only {} of the ten trains of HSLM-A", of_a);
  narrow(of_a + count_of(hslm_b_name) == 0, scope,
         "only the trains that the case names, and no HSLM");
  for (const Train& train : study.trains) {
    if (!train.is_from_memory) continue;
    scope.assumed.push_back(fmt::format(
        "the axles of {} are right, though they are from memory and no source confirms them",
        train.name));
  }
  narrow(study.both_directions == false, scope,
         "both_directions = false: trains run only one way on each track");
}

void add_speeds(const Study& study, Scope& scope) {
  const std::vector<double>& speeds = study.speeds_kmh;
  const double top = design_speed_factor * study.line_speed_kmh.value_or(0);
  if (speeds.back() < top - 1e-6) {
    omit(study,
         {"speeds", fmt::format("speeds_kmh ends at {:g}, below the {:g} km/h that line_speed_kmh "
                                "asks for; remove one of the two",
                                speeds.back(), top)},
         scope);
  }
  narrow(speeds.front() > usual_lowest_speed_kmh, scope, "no speed under {:g} km/h",
         speeds.front());
  narrow(!study.analysis.refine_speeds && speeds.size() > 1, scope,
         "refine_speeds = false: no peak between the speeds");
}

void add_analysis(const Study& study, const BridgeSample& mean, Scope& scope) {
  const Analysis& analysis = study.analysis;
  const ModalModel& model = *mean.model;
  const ModeList kept{model.frequencies, model.amplitudes(), model.fundamental};
  narrow(analysis.modes && (!modes_by_code(kept, mean.scale) || !model.girder_frequencies.empty()),
         scope, "modes = {}: the code may want more", model.modes());
  narrow(!analysis.points.empty(), scope, "points_m: acceleration only at those places");
  narrow(!analysis.offsets.empty(), scope, "offsets_m: acceleration only on those lines");
  constexpr int min_usual_elements = 20;
  narrow(analysis.elements_per_span.value_or(min_usual_elements) < min_usual_elements ||
             analysis.elements_across,
         scope, "the mesh is the case's own, and may be too coarse");
  narrow(study.capabilities().examines_every_crossing &&
             analysis.time_step > usual_direct_step(study, mean),
         scope, "time_step_s is longer than the step that viaduct would take");
  constexpr double widest_usual_sleeper_spacing = 0.8;
  narrow(study.spread.sleeper_spacing > widest_usual_sleeper_spacing, scope,
         "sleeper_spacing_m spreads the axles more than a real track does");
  constexpr double widest_usual_strip = 0.8;
  narrow(
      study.spread.sleeper_width + study.spread.ballast_depth.value_or(0) / 2 > widest_usual_strip,
      scope, "the ballast spreads the axles more than that of a real track does");
  const auto& drawn = study.way.irregularity;
  narrow(drawn && drawn->shortest > Irregularity().shortest, scope,
         "wavelengths_m: the track has no defects shorter than {:g} m",
         drawn ? drawn->shortest : 0);
}

/// Whether a deck that may carry ballast is only ever checked with one mass.
bool has_one_mass(const Study& study) {
  const auto varies = [&](Property property) { return study.varies(property); };
  return !study.layout.traits().is_imported && !study.mass_cases.has_own_scenarios &&
         study.limits.acceleration <= ballasted_acceleration_limit &&
         std::ranges::none_of(std::array{Property::mass, Property::density, Property::added_mass,
                                         Property::mass_factor},
                              varies);
}

void add_ballast(const Study& study, Scope& scope) {
  if (!study.has_ballast()) {
    if (has_one_mass(study))
      scope.assumed.emplace_back(
          "with no ballast_depth_m, one mass stands for the code's light and heavy deck");
    return;
  }
  const MassCases& cases = study.mass_cases;
  const MassCases usual;
  narrow(cases.are_wanted == false, scope, "mass_cases = false: no lighter and no heavier ballast");
  narrow(cases.light_density > usual.light_density || cases.heavy_density < usual.heavy_density ||
             cases.depth_percent < usual.depth_percent,
         scope, "the two mass cases are closer together than by default");
}

void add_limits(const Study& study, const BridgeSample& mean, Scope& scope) {
  const Limits& limits = study.limits;
  narrow(limits.acceleration > direct_fastening_acceleration_limit, scope,
         "acceleration_ms2 = {:g} is above the code's limits", limits.acceleration);
  narrow(limits.span_over_deflection < usual_span_over_deflection, scope,
         "span_over_deflection = {:g} allows more than the code", limits.span_over_deflection);
  narrow(study.twists() && limits.twist > twist_limit(mean.speed_factor * study.speeds_kmh.back()),
         scope, "twist_mm allows more than the code");
  narrow(limits.end_displacement_mm > usual_end_displacement_mm, scope,
         "end_displacement_mm allows more than the code");
  narrow(limits.end_step_mm > 1000 * end_step_limit(study.highest_line_speed_kmh()), scope,
         "end_step_mm allows more than the code");
  narrow(limits.lm71_factor < 1, scope, "lm71_alpha = {:g} is under 1", limits.lm71_factor);
  const auto is_exceeded = [&](DeckPart member) {
    return limits.determinant_length > determinant_length(*mean.structure, member);
  };
  narrow(std::ranges::any_of(mean.structure->members(), is_exceeded), scope,
         "determinant_length_m is above the code's, which lowers its factors");
  for (const Property factor : {Property::load_factor, Property::speed_factor}) {
    const double value = study.mean[factor].value_or(1);
    narrow(value < 0.999, scope, "{} = {:g} is under 1", key_of(factor).name, value);
  }
  const double target = study.reliability_options.target_index.value_or(usual_target_index);
  narrow(study.is_random() && target < usual_target_index, scope,
         "target_index = {:g} is under {:g}", target, usual_target_index);
  std::vector<std::string_view> left_out;
  for (const Rule rule : speed_rules(study)) {
    if (!study.limit_state_has(rule)) left_out.push_back(definition_of(rule).name);
  }
  narrow(study.reliability_options.target_index && !left_out.empty(), scope,
         "the probability leaves out {}; only the samples are checked for that",
         fmt::join(left_out, ", "));
}

void add_track_assumptions(const Study& study, const BridgeSample& mean, Scope& scope) {
  const auto assume = [&](bool applies, std::string_view text) {
    if (applies) scope.assumed.emplace_back(text);
  };
  assume(study.maintenance == Maintenance::careful, "the track is carefully maintained");
  assume(study.limits.acceleration > ballasted_acceleration_limit,
         "the track has no ballast, which would limit the acceleration to 3.5 m/s²");
  assume(study.way.irregularity.has_value(),
         "for the design values, one draw of the track's profile and the code's factor for track "
         "defects stand for all profiles");
  assume(study.analysis.additional_damping, "the trains add the damping that the code allows");
  const double defects = code_factors(study, mean).track_defects;
  const auto has_less = [&](DeckPart member) {
    return code_factors(study, mean, std::midpoint(member.from, member.to)).track_defects <
           0.98 * defects;
  };
  assume(std::ranges::any_of(mean.structure->members(), has_less),
         "in the checks, every member has the highest factor for track defects of any, which is "
         "severe");
  assume(study.layout.foundation.radiates,
         "the soil carries waves away from the footings, which a layer over rock does not");
  assume(std::ranges::any_of(mean.model->tracks, &Track::ends_move) &&
             !study.spread.sleeper_spacing && !std::ranges::all_of(study.trains, &Train::rides),
         "each axle meets the deck's moving end as a point load, which is severe; "
         "sleeper_spacing_m spreads it");
}

// Reinforced concrete has the most damping of the code's types.
void add_assumptions(const Study& study, const Structure& deck, Scope& scope) {
  const double damping = *study.mean[Property::damping];
  const double by_code =
      code_damping_percent(study.type.value_or(DeckType::reinforced), deck.longest_span());
  if (study.origins.properties.has(Property::damping) && damping > 1.001 * by_code) {
    scope.assumed.push_back(fmt::format(
        "the deck has {:.3g} % damping, where the code allows {:.3g} without a measurement",
        damping, by_code));
  }
  if (const auto soil = study.mean.anywhere(Property::soil_damping))
    scope.assumed.push_back(fmt::format("the soil has {:.3g} % damping", *soil));
  if (study.layout.traits().is_imported) return;
  if (!deck.twists()) {
    scope.assumed.emplace_back("with no GJ_Nm2, the track is central and the deck does not twist");
    return;
  }
  const bool has_bearings = !deck.has_legs() || study.mean.anywhere(Property::support_stiffness);
  if (!has_bearings || study.mean.anywhere(Property::bearing_spacing)) return;
  scope.assumed.push_back(
      fmt::format("with no bearing_spacing_m, each support has two bearings {:.3g} m apart",
                  deck.supports.front().bearing_spacing));
}

/// Of the mean bridge, or else of the first odd row of a file, which their mean can hide.
std::vector<std::string> implausible_bridges(const Study& study, const BridgeSample& mean,
                                             std::span<const SolvedRow> extremes) {
  std::vector<std::string> reasons = implausible_inputs(study, mean);
  for (const auto& [row, properties, bridge] : extremes) {
    if (!reasons.empty()) break;
    Study alone = study;
    alone.mean = properties;
    alone.limits = limits_of(study, alone.mean);
    for (const std::string& reason : implausible_inputs(alone, bridge))
      reasons.push_back(fmt::format("in sample {}, {}", row, reason));
  }
  return reasons;
}

}  // namespace

void omit(const Study& study, Omission omission, Scope& scope) {
  if (!study.waives(omission.name)) {
    scope.not_checked.push_back(std::move(omission));
  } else if (omission.name == plausibility_name) {
    scope.narrowed.push_back("accepted: " + omission.reason.substr(0, omission.reason.find(';')));
  }
}

void add_scope(const Study& study, const BridgeSample& mean, Scope& scope,
               std::span<const double> given) {
  const std::vector<SolvedRow> extremes = extreme_rows(study, mean, given);
  for (std::string& reason : implausible_bridges(study, mean, extremes))
    omit(study, {std::string(plausibility_name), std::move(reason)}, scope);
  if (!study.layout.traits().knows_its_form()) {
    for (const auto& [rule, lack] : {std::pair{Rule::twist, "no height for each rail"},
                                     std::pair{Rule::uplift, "no reactions"}}) {
      omit(study,
           {std::string(definition_of(rule).name),
            fmt::format("an imported deck gives {}; check it in that model, and then waive it",
                        lack)},
           scope);
    }
  }
  const auto lacks_width = [](const Track& track) { return track.sleeper_ends.empty(); };
  if (study.layout.traits().is_imported && std::ranges::any_of(mean.model->tracks, lacks_width))
    scope.assumed.emplace_back("the track's centre line stands for the width under its sleepers");
  if (study.resumes_format_1) {
    scope.not_checked.push_back(
        {"earlier settings",
         "this run began in viaduct 0.1 and kept its settings, which by default left out low "
         "speeds, the peaks between speeds, the other direction, the sleepers' width, track "
         "defects, uplift, SW/0, the samples' twist and deflection, and their own limits and "
         "modes; run it again without --resume"});
  }
  add_trains(study, *mean.structure, given, scope);
  add_speeds(study, scope);
  add_analysis(study, mean, scope);
  add_ballast(study, scope);
  add_limits(study, mean, scope);
  add_assumptions(study, *mean.structure, scope);
  add_track_assumptions(study, mean, scope);
  add_deck_ends(study, mean, extremes, scope);
}

}  // namespace viaduct::bridge
