// What a run has to report.
#include "bridge/output/outcome.hpp"

#include <algorithm>

#include "bridge/input/scenario_table.hpp"
#include "bridge/output/reliability.hpp"
#include "bridge/study/screening.hpp"

namespace viaduct::bridge {
namespace {

/// Those of the inputs come first, and those of the deciding probability last.
std::vector<std::string> all_warnings(const BridgeOutcome& outcome) {
  std::vector<std::string> warnings;
  for (const ScenarioOutcome& scenario : outcome.scenarios)
    add_new(scenario.input->warnings, warnings);
  add_new(outcome.appraisal.warnings, warnings);
  add_new(warnings_of(outcome.governing().study(), outcome.governing().reliability), warnings);
  return warnings;
}

}  // namespace

bool BridgeOutcome::is_governed_by(const Check& check, std::size_t scenario) const {
  constexpr double alike = 1e-3;
  return check.scenario == scenario &&
         std::ranges::any_of(scenarios, [&](const ScenarioOutcome& other) {
           const auto own = other.appraisal.checks.find(check.rule);
           return !own || own->utilisation() < (1 - alike) * check.utilisation() - 1e-9;
         });
}

std::string BridgeOutcome::in_scenario(std::size_t scenario) const {
  if (!has_scenarios()) return {};
  return scenario == 0 ? ", on the deck as given"
                       : ", in the scenario " + quote(scenarios[scenario].name());
}

std::vector<BridgeCase*> scenarios_of(BridgeCase& given) {
  std::vector cases{&given};
  for (BridgeCase& scenario : given.scenarios) cases.push_back(&scenario);
  return cases;
}

std::vector<Scenario> scenarios_in(std::span<BridgeCase* const> cases) {
  std::vector<Scenario> scenarios;
  scenarios.reserve(cases.size());
  for (BridgeCase* own : cases)
    scenarios.push_back({own->scenario, &own->study, &own->mean_bridge, own->scope});
  return scenarios;
}

void limit_to(Thoroughness thoroughness, BridgeCase& input) {
  if (thoroughness == Thoroughness::whole) return;
  input.uncalibrated.reset();
  for (BridgeCase* own : scenarios_of(input)) {
    Study& study = own->study;
    own->rows = {.crossings = false, .samples = false, .resonances = false};
    study.seeks_no_ranges = true;
    study.analysis.examined = Examined::governing;
    study.reliability_options.sensitivity_samples = 0;
    study.reliability_options.remedies.clear();
    std::erase_if(study.fleet, std::not_fn(&FleetTrain::is_new));  // which fatigue must include
    if (can_screen(study)) study.envelope_samples = thoroughness == Thoroughness::peaks ? 1 : 0;
  }
}

Appraisal appraisal_of(BridgeCase input,
                       const std::function<std::unique_ptr<Executor>(BridgeCase&)>& executor_for) {
  solve_scenarios(input);
  limit_to(Thoroughness::verdict, input);
  const std::vector<BridgeCase*> cases = scenarios_of(input);
  const auto executor_of = [&](std::size_t number) { return executor_for(*cases[number]); };
  return run_scenarios(scenarios_in(cases), executor_of, WithHistory::no).appraisal;
}

// Ranges from the governing crossings alone are not sure enough to design by.
BridgeOutcome outcome_of(std::span<BridgeCase* const> cases, ScenarioResults results) {
  BridgeOutcome outcome{{}, std::move(results.appraisal), {},
                        {}, std::move(results.fleet),     std::move(results.categories)};
  for (std::size_t i = 0; i < cases.size(); ++i)
    outcome.scenarios.push_back({std::move(results.outcomes[i]), cases[i]});
  outcome.appraisal.warnings = all_warnings(outcome);
  const auto values_of = [](const ScenarioOutcome& one) {
    return design_values(one.study(), one.input->mean_bridge, one.results.profiles);
  };
  const auto has_ranges = [](const ScenarioOutcome& one) {
    return one.study().analysis.examined != Examined::governing &&
           one.appraisal.failed_crossings == 0;
  };
  if (std::ranges::all_of(outcome.scenarios, has_ranges)) {
    outcome.design_values = values_of(outcome.as_given());
    for (std::size_t i = 1; i < cases.size(); ++i) {
      widen(outcome.design_values, cases[0]->study.layout.ends_and_supports,
            values_of(outcome.scenarios[i]), cases[i]->study.layout.ends_and_supports, i);
    }
  }
  const ScenarioOutcome& shaken = outcome.most_shaken();
  if (!shaken.study().solver && !shaken.study().seeks_no_ranges) {
    outcome.convergence = convergence_of(
        shaken.study(), shaken.input->mean_bridge.model,
        with_values(shaken.study(), shaken.results.governing[Quantity::acceleration].values),
        shaken.appraisal.extremes.at(Effect::acceleration).crossing);
  }
  return outcome;
}

MovingLoadPeaks plain_peaks(const Envelope& envelope) {
  MovingLoadPeaks most;
  for (const EnvelopeCell& cell : envelope) {
    most.displacement = std::max(most.displacement, cell[Quantity::plain_displacement].maximum());
    most.acceleration = std::max(most.acceleration, cell[Quantity::plain_acceleration].maximum());
  }
  return most;
}

Exceedance exceedance_of(const Study& study, const Reliability& found) {
  Exceedance exceedance = found.failures.fragility.back().interval();
  if (!study.is_random()) exceedance.low = exceedance.high = exceedance.probability;
  return exceedance;
}

}  // namespace viaduct::bridge
