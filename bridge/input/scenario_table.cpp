// The [[scenarios]] of a case.
#include "bridge/input/scenario_table.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <deque>
#include <future>
#include <sstream>

#include "base/names.hpp"
#include "base/stopwatch.hpp"
#include "base/watch.hpp"
#include "bridge/checks/scope.hpp"
#include "bridge/checks/unread_keys.hpp"
#include "bridge/decks/geometry.hpp"
#include "bridge/input/bridge_document.hpp"
#include "bridge/input/case_keys.hpp"
#include "bridge/input/mass_cases.hpp"
#include "bridge/input/measurements.hpp"
#include "bridge/input/overlay.hpp"
#include "bridge/study/scenarios.hpp"
#include "compute/cores.hpp"
#include "formats/casefile/document.hpp"

namespace viaduct::bridge {
namespace {

constexpr std::size_t max_scenarios = 20;

InputError in_scenario(const InputError& error, const std::string& name) {
  return InputError("{} (in the scenario {})", error.what(), quote(name));
}

/// Each key that it sets, with its value.
void list_changes(const toml::table& keys, const std::string& path,
                  std::vector<std::pair<std::string, std::string>>& changes) {
  for (const auto& [key, node] : keys) {
    const std::string name = path + std::string(key.str());
    if (node.is_table() && !keys_of(boost::to_lower_copy(name)).empty()) {
      list_changes(*node.as_table(), name + ".", changes);
      continue;
    }
    std::ostringstream value;
    value << toml::toml_formatter(node, toml::format_flags::relaxed_float_precision);
    changes.emplace_back(name,
                         node.is_number() ? fmt::format("{:g}", node.value_or(0.0)) : value.str());
  }
}

/// One verdict and one report cover all scenarios, so they must agree on what those hold.
void refuse_shared_keys(const CaseValue& item, const BridgeCase& scenario) {
  for (const auto& [key, value] : scenario.changed_keys.values) {
    for (const std::string_view shared :
         {"kind", "line", "fleet", "measured", "output", "project", "scenarios", "limits.annex",
          "limits.edition", "limits.require_comfort", "limits.waive", "analysis.mass_cases",
          "reliability.remedies", "fatigue.years", "fatigue.assessment_year"}) {
      if (folded(key).starts_with(folded(shared)))
        item.reject("sets {}, which all scenarios share; set it in the case itself", quote(key));
    }
  }
}

/// That which a solved deck has been given so that it has its frequency, before any factor.
double stiffness_from_frequency(const BridgeCase& solved) {
  const BridgeSample& mean = solved.mean_bridge;
  const auto pieces = pieces_of(solved.study.layout, solved.study.mean);
  const auto free = std::ranges::find_if(
      pieces, [](const DeckPiece& piece) { return !piece.local[Property::stiffness]; });
  const std::size_t stretch = free == pieces.end() ? 0 : free - pieces.begin();
  return mean.stiffness() * mean.structure->stretches[stretch].section.bending /
         solved.study.mean[Property::stiffness_factor].value_or(1);
}

/// A frequency that is given holds whatever a scenario changes, so the stiffness would make up for
/// the change.
void doubt_kept_frequency(const BridgeCase& given, BridgeCase& scenario) {
  constexpr double negligible = 1e-3;
  if (!given.study.mass_cases.has_own_scenarios || !given.study.mean[Property::first_frequency] ||
      !scenario.study.mean[Property::first_frequency] ||
      scenario.changed_keys.has(Property::first_frequency))
    return;
  const double change = stiffness_from_frequency(scenario) / stiffness_from_frequency(given) - 1;
  if (std::abs(change) < negligible) return;
  omit(scenario.study,
       {std::string(plausibility_name),
        fmt::format(
            "a changed deck keeps first_frequency_hz, and so has {:.3g} % {} stiffness; give "
            "the scenario its own frequency, or give the case EI_Nm2",
            100 * std::abs(change), change > 0 ? "more" : "less")},
       scenario.scope);
}

void refuse_sampled_keys(const CaseValue& item, const BridgeCase& scenario) {
  if (!scenario.given_samples) return;
  for (const Parameter parameter : scenario.given_samples->parameters) {
    if (scenario.changed_keys.has(parameter.property))
      item.reject(
          "sets {}, which the file of samples would replace; give the scenario a file of its own",
          key_of(parameter.property).name);
  }
}

bool is_slower(const Study& scenario, const Study& given) {
  return scenario.speeds_kmh.back() < given.speeds_kmh.back();
}

/// Only other trains, such as freight, may have a lower speed of their own.
void doubt_lower_speed(const Study& given, BridgeCase& scenario) {
  if (!is_slower(scenario.study, given) || !shares_a_train(scenario.study, given)) return;
  const double highest = scenario.study.speeds_kmh.back();
  omit(scenario.study,
       {"speeds", fmt::format("the case's trains run only up to {:g} km/h, and not to its {:g}; "
                              "remove the scenario's speed, or lower the case's",
                              highest, given.speeds_kmh.back())},
       scenario.scope);
}

BridgeCase read_scenario(const BridgeCase& given, std::size_t number, const DocumentMaker& make) {
  toml::table document = make();
  toml::table whole = make();
  toml::node& list = find_key(whole, "scenarios")->second;
  toml::node& node = list.is_array() ? (*list.as_array())[number] : list;
  const CaseValue item(node, "scenarios");
  const CaseTable table = item.table(keys_of("scenarios"));
  BridgeCase named;
  named.scenario = table.at("name", "\"light\"").text();
  const auto is_namesake = [&](const BridgeCase& other) {
    return other.scenario == named.scenario;
  };
  if (named.scenario.empty() || is_namesake(given) ||
      std::ranges::any_of(given.scenarios, is_namesake))
    item.reject("has the name {}, which is empty or taken; give each its own",
                quote(named.scenario));
  if (const auto changes = table.find("set")) {
    if (!changes->is_table())
      changes->reject(R"(must be a table, as in {{ "bridge.mass_kg_per_m" = 18000 }})");
    toml::table& keys = *find_key(*node.as_table(), "set")->second.as_table();
    named.changed_keys = keys_set_by(keys);
    refuse_shared_keys(item, named);
    lay_over(keys, document);
  }
  try {
    BridgeCase scenario = read_bridge_document(std::move(document), given);
    const Layout& layout = scenario.study.layout;
    if (layout.spans != given.study.layout.spans || layout.traits() != given.study.layout.traits())
      item.reject(
          "makes another bridge, with other spans or another model; give it a case of its own");
    if (scenario.study.fatigue.is_asked != given.study.fatigue.is_asked)
      item.reject("adds fatigue, which all scenarios share; add [fatigue] to the case itself");
    scenario.scenario = named.scenario;
    scenario.changed_keys = std::move(named.changed_keys);
    refuse_sampled_keys(item, scenario);
    doubt_lower_speed(given.study, scenario);
    return scenario;
  } catch (const InputError& error) {
    throw in_scenario(error, named.scenario);
  }
}

/// The fleet's new trains do not join such other trains.
BridgeCase read_beside_fleet(const BridgeCase& given, std::size_t number,
                             const DocumentMaker& make) {
  BridgeCase scenario = read_scenario(given, number, make);
  if (given.study.fleet.empty() || !is_slower(scenario.study, given.study)) return scenario;
  BridgeCase alone = read_scenario(given, number, [&] {
    toml::table document = make();
    erase_key(document, "fleet");
    return document;
  });
  return shares_a_train(alone.study, given.study) ? scenario : alone;
}

void warn_of_idle_stiffness(const BridgeCase& scenario, BridgeCase& given) {
  const auto differs = [&](const auto& entry) {
    const Property property = entry.first.property;
    return (property == Property::stiffness || property == Property::modulus) &&
           given.study.mean[entry.first] != entry.second;
  };
  if (scenario.mean_bridge.first_frequency() != given.mean_bridge.first_frequency() ||
      std::ranges::none_of(scenario.study.mean.all(), differs))
    return;
  given.warnings.push_back(
      fmt::format("the stiffness of the scenario {} leaves the first frequency as it was; a "
                  "segment may override it",
                  quote(scenario.scenario)));
}

void solve_scenario(BridgeCase* scenario) try {
  solve_mean_bridge(*scenario);
} catch (const InputError& error) {
  throw in_scenario(error, scenario->scenario);
}

}  // namespace

ChangedKeys keys_set_by(const toml::table& keys) {
  ChangedKeys changed;
  list_changes(keys, "", changed.values);
  return changed;
}

void read_scenarios(BridgeCase& given, const DocumentMaker& make) {
  const toml::table document = make();
  const auto list = value_at(document, {"scenarios"});
  if (!list) return;
  const std::size_t count = CaseValue(*list.node(), "scenarios").items(max_scenarios).size();
  given.study.mass_cases.has_own_scenarios = count > 0;
  for (std::size_t number = 0; number < count; ++number) {
    BridgeCase scenario = read_beside_fleet(given, number, make);
    given.add_notes_of(scenario);
    scenario.study.mass_cases.has_own_scenarios = true;
    given.scenarios.push_back(std::move(scenario));
  }
  if (count > 0) note_other_models(given);
}

BridgeCase read_with_scenarios(const CaseSource& source) {
  const DocumentMaker make = [&] {
    return parse_document(source.text, source.files.front(), source.changes);
  };
  BridgeCase given = read_bridge_document(make(), source);
  read_scenarios(given, make);
  return given;
}

void solve_scenarios(BridgeCase& given) {
  const Stopwatch watch;
  // The scenarios and the mass cases start from what the measurements show.
  if (given.measured) {
    BridgeCase plain = given;
    plain.measured.reset();
    for (BridgeCase& scenario : plain.scenarios) scenario.measured.reset();
    given.uncalibrated = std::make_shared<const BridgeCase>(std::move(plain));
    given.imported ? solve_mean_bridge(given) : apply_measurements(given, nullptr);
  }
  add_mass_cases(given);
  const std::size_t abreast = std::max<std::size_t>(2, available_cores() - 1);
  std::deque<std::future<void>> pending;
  auto next = given.scenarios.begin();
  const auto start_more = [&] {
    for (; pending.size() < abreast && next != given.scenarios.end(); ++next)
      pending.push_back(std::async(std::launch::async, under_this_watch(solve_scenario), &*next));
  };
  start_more();
  if (!given.mean_bridge.model) solve_mean_bridge(given);
  for (; !pending.empty(); start_more()) {
    pending.front().get();
    pending.pop_front();
  }
  for (BridgeCase& scenario : given.scenarios) {
    doubt_kept_frequency(given, scenario);
    warn_of_idle_stiffness(scenario, given);
  }
  const auto try_routine = [](BridgeCase& own) {
    add_unread_keys(own.study, own.mean_bridge, own.scope, own.varied_keys());
  };
  try_routine(given);
  std::ranges::for_each(given.scenarios, try_routine);
  given.solving_seconds = watch.seconds();
}

}  // namespace viaduct::bridge
