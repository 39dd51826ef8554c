// The code's two mass cases, and whether a case's own scenarios stand for them.
#include "bridge/input/mass_cases.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "base/names.hpp"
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

double stiffness_of(const Study& study) {
  return ModalModelCache(study).analyse(study.mean).stiffness();
}

/// It may state the frequency that goes with its mass.
bool changes_only_mass(const BridgeCase& scenario, const Study& given) {
  constexpr double rounding_of_frequency = 0.02;
  using enum Property;
  const auto sets = [&](Property own) { return scenario.changed_keys.has(own); };
  const std::array of_mass{mass,          density,         added_mass,     ballast_depth,
                           ballast_width, ballast_density, first_frequency};
  return std::ranges::count_if(of_mass, sets) == std::ssize(scenario.changed_keys.values) &&
         (!sets(first_frequency) ||
          std::abs(stiffness_of(scenario.study) / stiffness_of(given) - 1) < rounding_of_frequency);
}

/// Whether a scenario changes nothing but the mass, and that of every span as far as this mass
/// case.
bool stands_for(Ballast ballast, const BridgeCase& scenario, const Study& given) {
  if (!given.has_ballast() || !changes_only_mass(scenario, given)) return false;
  constexpr double rounding = 1e-6;
  return std::ranges::equal(span_masses(scenario.study), span_masses(given, ballast),
                            [&](double own, double of_code) {
                              return ballast == Ballast::heavy ? own >= (1 - rounding) * of_code
                                                               : own <= (1 + rounding) * of_code;
                            });
}

/// Whether a depth is drawn freely, and as far as the target reaches goes half as far each way as
/// the mass cases. That rule is our own.
bool is_widely_drawn(Parameter depth, const Study& study) {
  constexpr double rounding = 1e-3;
  const auto variable = std::ranges::find(study.variables, depth, &Variable::parameter);
  if (variable == study.variables.end() || !variable->is_drawn()) return false;
  const std::vector<std::size_t> alone(1, variable - study.variables.begin());
  if (std::ranges::count(study.dependence.groups(study.variables.size()), alone) == 0) return false;
  const Distribution& own = *variable->distribution;
  const double nominal = own.has_moments() ? own.mean : own.expectation();
  const double index = study.reliability_options.target_index.value_or(usual_target_index);
  const double reach = std::min(own.at(index) - nominal, nominal - own.at(-index));
  return reach / nominal > study.mass_cases.depth_percent / 200.0 - rounding;
}

/// Whether the ballast's random depth stands for the mass cases. It cannot where a frequency is
/// given or measured, since that holds the resonances still.
bool spreads_ballast(const BridgeCase& given) {
  const Study& study = given.study;
  if (study.mean[Property::first_frequency] ||
      (given.measured && !given.measured->given.modes.empty()))
    return false;
  return study.has_ballast() && std::ranges::all_of(study.mean.all(), [&](const auto& entry) {
           return entry.first.property != Property::ballast_depth || entry.second == 0 ||
                  is_widely_drawn(entry.first, study);
         });
}

/// For a case with no `mass_cases`. Without scenarios of its own, it gets the mass cases unless its
/// random ballast stands for them. With some, it must cover the two masses by itself.
void settle_mass_cases(BridgeCase& given) {
  const auto has = [&](Ballast ballast) {
    return std::ranges::any_of(given.scenarios, [&](const BridgeCase& own) {
      return stands_for(ballast, own, given.study);
    });
  };
  const bool has_own_scenarios = given.study.mass_cases.has_own_scenarios;
  const bool has_lighter = has_own_scenarios && has(Ballast::light);
  const bool has_both = has_lighter && has(Ballast::heavy);
  const bool is_spread = spreads_ballast(given);
  const auto settle = [&](BridgeCase& own) {
    if (!own.study.has_ballast()) return;
    const bool is_the_deck = changes_only_mass(own, given.study);
    if (spreads_ballast(own) || (is_the_deck && is_spread && has_own_scenarios)) {
      own.scope.assumed.emplace_back(
          "the ballast's random depth stands for the code's light and heavy ballast");
    } else if (!has_own_scenarios) {
      own.study.mass_cases.are_wanted = true;
    } else if (is_the_deck && has_both) {
      own.scope.assumed.emplace_back("the scenarios stand for the code's light and heavy ballast");
    } else {
      own.scope.not_checked.push_back(
          {"mass cases",
           fmt::format(
               "{}; set mass_cases = true in [analysis] to add the code's light and heavy "
               "ballast, or false to go without",
               has_both || is_spread
                   ? "a scenario that changes more than the mass has only one ballast"
                   : fmt::format("no scenario only makes the whole deck as {} as the code does",
                                 has_lighter ? "heavy" : "light"))});
    }
  };
  settle(given);
  std::ranges::for_each(given.scenarios, settle);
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

void note_other_models(BridgeCase& given) {
  const bool has_other_model = std::ranges::any_of(given.scenarios, [](const BridgeCase& own) {
    return own.changed_keys.has("bridge.file") || own.changed_keys.has("bridge.mass_factor");
  });
  given.study.mass_cases.has_other_model = has_other_model;
  for (BridgeCase& own : given.scenarios) own.study.mass_cases.has_other_model = has_other_model;
}

void add_mass_cases(BridgeCase& given) {
  if (!given.study.mass_cases.are_wanted.has_value()) settle_mass_cases(given);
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
      throw InputError("{}: a mass case has the name {}; rename that scenario, or remove it",
                       given.files.front().string(), quote(own.scenario));
    }
    given.scenarios.push_back(std::move(own));
  }
}

}  // namespace viaduct::bridge
