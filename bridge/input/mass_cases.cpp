// The code's two mass cases, and whether a case's own scenarios stand for them.
#include "bridge/input/mass_cases.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/names.hpp"
#include "bridge/checks/scope.hpp"
#include "bridge/decks/geometry.hpp"

namespace viaduct::bridge {
namespace {

/// Per length. An imported deck's is in its files, and counts as 0.
double mean_mass(Study study, Ballast ballast = Ballast::as_given) {
  if (study.layout.traits().is_imported) return 0;
  study.ballast = ballast;
  const Structure deck = make_structure(study.layout, with_ballast(study, study.mean));
  return deck.deck_mass() / deck.length();
}

BridgeCase mass_case_of(BridgeCase given, Ballast ballast) {
  const std::string_view name = name_of(ballast, ballast_names);
  given.scenario = given.scenario == ballast_names.front()
                       ? std::string(name)
                       : fmt::format("{} and {}", given.scenario, name);
  given.scenarios.clear();
  given.study.ballast = ballast;
  const Properties own = with_ballast(given.study, given.study.mean);
  std::vector<double> depths;
  for (const auto& [parameter, value] : own.all()) {
    if (parameter.property == Property::ballast_depth) depths.push_back(value);
  }
  given.scenario_changes.insert(
      given.scenario_changes.end(),
      {{"bridge.ballast_depth_m", fmt::format("{:g}", fmt::join(depths, ", "))},
       {"bridge.ballast_density_kg_per_m3", fmt::format("{:g}", *own[Property::ballast_density])}});
  return given;
}

}  // namespace

void add_remarks_on_mass(BridgeCase& given) {
  const bool has_other_model = std::ranges::any_of(given.scenarios, [](const BridgeCase& own) {
    return own.sets("bridge.file") || own.sets("bridge.mass_factor");
  });
  given.study.mass_cases.has_other_model = has_other_model;
  for (BridgeCase& own : given.scenarios) own.study.mass_cases.has_other_model = has_other_model;
  const Study& study = given.study;
  const double mass = mean_mass(study);
  const double least_change =
      study.has_ballast() ? least_share_of_mass_cases * (mass - mean_mass(study, Ballast::light))
                          : 0;
  bool has_lighter = false;
  bool has_heavier = false;
  for (BridgeCase& scenario : given.scenarios) {
    constexpr double rounding = 1e-9;
    const double change = mean_mass(scenario.study) - mass;
    if (std::abs(change) <= rounding * mass) continue;
    if (std::abs(change) >= least_change) (change < 0 ? has_lighter : has_heavier) = true;
    const auto hz = study.mean[Property::first_frequency];
    if (!hz || hz != scenario.study.mean[Property::first_frequency]) continue;
    omit(scenario.study,
         {std::string(plausibility_name),
          "a deck with another mass keeps first_frequency_hz, and so has another stiffness; give "
          "the scenario its own frequency, or give the case EI_Nm2"},
         scenario.scope);
  }
  if (study.mass_cases.are_wanted.has_value()) return;
  const bool is_varied =
      spreads_ballast(study, given.rows_of_samples()) || (has_lighter && has_heavier);
  const auto add = [&](BridgeCase& own) {
    if (!own.study.has_ballast()) return;
    if (is_varied)
      own.scope.assumed.emplace_back("the scenarios stand for the code's light and heavy ballast");
    else
      own.scope.not_checked.push_back(
          without_mass_cases(fmt::format("no scenario is clearly {} than the deck as given",
                                         has_lighter ? "heavier" : "lighter")));
  };
  add(given);
  std::ranges::for_each(given.scenarios, add);
}

void add_mass_cases(BridgeCase& given) {
  std::vector<BridgeCase> cases;
  const auto add = [&](BridgeCase& own) {
    if (!own.study.has_mass_cases()) return;
    for (const Ballast ballast : {Ballast::light, Ballast::heavy})
      cases.push_back(mass_case_of(own, ballast));
  };
  add(given);
  std::ranges::for_each(given.scenarios, add);
  for (BridgeCase& own : cases) {
    if (std::ranges::count(given.scenarios, own.scenario, &BridgeCase::scenario) > 0) {
      throw InputError(
          "{}: a mass case has the name {}; rename that scenario, or remove mass_cases",
          given.files.front().string(), quote(own.scenario));
    }
    given.scenarios.push_back(std::move(own));
  }
}

}  // namespace viaduct::bridge
