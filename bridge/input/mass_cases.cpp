// The code's two mass cases, and whether a case's own scenarios stand for them.
#include "bridge/input/mass_cases.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/names.hpp"
#include "bridge/checks/scope.hpp"
#include "bridge/decks/geometry.hpp"

namespace viaduct::bridge {
namespace {

/// The mass per length in the middle of each span.
std::vector<double> span_masses(Study study, Ballast ballast = Ballast::as_given) {
  study.ballast = ballast;
  const Structure deck = make_structure(study.layout, with_ballast(study, study.mean));
  std::vector<double> masses;
  for (std::size_t i = 1; i < deck.supports.size(); ++i) {
    const double x = std::midpoint(deck.supports[i - 1].x, deck.supports[i].x);
    const Section& section =
        std::ranges::lower_bound(deck.stretches, x, {}, &Stretch::end)->section;
    masses.push_back(section.mass + section.strip_mass);
  }
  return masses;
}

/// Per length. An imported deck's is in its files, and counts as 0.
double mean_mass(const Study& study) {
  if (study.layout.traits().is_imported) return 0;
  const Structure deck = make_structure(study.layout, study.mean);
  return deck.deck_mass() / deck.length();
}

/// Whether a scenario changes nothing but the mass, and that of every span as far as this mass
/// case.
bool stands_for(Ballast ballast, const BridgeCase& scenario, const Study& given) {
  using enum Property;
  const auto sets = [&](Property own) { return scenario.changed_keys.has(own); };
  const std::array of_mass{mass,          density,         added_mass,     ballast_depth,
                           ballast_width, ballast_density, first_frequency};
  if (!given.has_ballast() ||
      std::ranges::count_if(of_mass, sets) < std::ssize(scenario.changed_keys.values))
    return false;
  constexpr double rounding = 1e-6;
  return std::ranges::equal(span_masses(scenario.study), span_masses(given, ballast),
                            [&](double own, double of_code) {
                              return ballast == Ballast::heavy ? own >= (1 - rounding) * of_code
                                                               : own <= (1 + rounding) * of_code;
                            });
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
  given.changed_keys.values.insert(
      given.changed_keys.values.end(),
      {{"bridge.ballast_depth_m", fmt::format("{:g}", fmt::join(depths, ", "))},
       {"bridge.ballast_density_kg_per_m3", fmt::format("{:g}", *own[Property::ballast_density])}});
  return given;
}

}  // namespace

void add_remarks_on_mass(BridgeCase& given) {
  const bool has_other_model = std::ranges::any_of(given.scenarios, [](const BridgeCase& own) {
    return own.changed_keys.has("bridge.file") || own.changed_keys.has("bridge.mass_factor");
  });
  given.study.mass_cases.has_other_model = has_other_model;
  for (BridgeCase& own : given.scenarios) own.study.mass_cases.has_other_model = has_other_model;
  const Study& study = given.study;
  const double mass = mean_mass(study);
  for (BridgeCase& scenario : given.scenarios) {
    constexpr double rounding = 1e-9;
    if (std::abs(mean_mass(scenario.study) - mass) <= rounding * mass) continue;
    const auto hz = study.mean[Property::first_frequency];
    if (!hz || hz != scenario.study.mean[Property::first_frequency]) continue;
    omit(scenario.study,
         {std::string(plausibility_name),
          "a deck with another mass keeps first_frequency_hz, and so has another stiffness; give "
          "the scenario its own frequency, or give the case EI_Nm2"},
         scenario.scope);
  }
  if (study.mass_cases.are_wanted.has_value()) return;
  const auto has = [&](Ballast ballast) {
    return std::ranges::any_of(
        given.scenarios, [&](const BridgeCase& own) { return stands_for(ballast, own, study); });
  };
  const bool has_lighter = has(Ballast::light);
  const bool is_varied =
      spreads_ballast(study, given.rows_of_samples()) || (has_lighter && has(Ballast::heavy));
  const auto add = [&](BridgeCase& own) {
    if (!own.study.has_ballast()) return;
    if (is_varied)
      own.scope.assumed.emplace_back("the scenarios stand for the code's light and heavy ballast");
    else
      own.scope.not_checked.push_back(without_mass_cases(
          fmt::format("no scenario only makes the whole deck as {} as the code does",
                      has_lighter ? "heavy" : "light")));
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
