// Several variants of one bridge, under one verdict.
#pragma once

#include <functional>
#include <span>

#include "bridge/study/run_study.hpp"

namespace viaduct::bridge {

/// One variant, as `run_study` takes it. What it points to must outlive the run.
struct Scenario {
  std::string name;
  Study* study;
  const BridgeSample* mean;
  Scope scope;
};

/// The number of the outcome with the shortest fatigue life, if any was assessed.
std::optional<std::size_t> shortest_lived(const auto& outcomes) {
  const auto years_of = [](const StudyOutcome& own) {
    const bool is_assessed = !own.fatigue.details.empty();
    return std::pair(!is_assessed,
                     is_assessed ? own.fatigue.shortest_lived().design_life().remaining_years : 0);
  };
  const auto least = std::ranges::min_element(outcomes, {}, years_of);
  if (least == outcomes.end() || least->fatigue.details.empty()) return std::nullopt;
  return least - outcomes.begin();
}

/// What each scenario finds, and what all come to. Scenarios are known by their numbers.
struct ScenarioResults {
  std::vector<StudyOutcome> outcomes;
  Appraisal appraisal;
  std::vector<FleetRatio> fleet;         ///< the highest of any
  std::optional<Categories> categories;  ///< that all carry
};

using ExecutorOf = std::function<std::unique_ptr<Executor>(std::size_t scenario)>;

/// One after another. The first is the deck as it was given, and there may be no other.
ScenarioResults run_scenarios(std::span<const Scenario> scenarios, const ExecutorOf& executor_of,
                              WithHistory with_history);

bool shares_a_train(const Study& one, const Study& other);

/// Whether the first has the worse verdict, or else the higher probability or utilisation.
bool is_worse(const Appraisal& one, const Appraisal& other);

}  // namespace viaduct::bridge
