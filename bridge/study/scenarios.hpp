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

/// What each scenario finds, and what all come to. Scenarios are known by their numbers.
struct ScenarioResults {
  std::vector<StudyOutcome> outcomes;
  Appraisal appraisal;
  std::vector<FleetRatio> fleet;         ///< the highest of any
  std::optional<Categories> categories;  ///< that all carry

  /// The scenario with the most damage, if any was assessed.
  [[nodiscard]] std::optional<std::size_t> most_fatigued() const {
    const auto check = appraisal.checks.find(Rule::fatigue);
    return check ? std::optional(check->scenario) : std::nullopt;
  }
};

using ExecutorOf = std::function<std::unique_ptr<Executor>(std::size_t scenario)>;

/// One after another. The first is the deck as it was given, and there may be no other.
ScenarioResults run_scenarios(std::span<const Scenario> scenarios, const ExecutorOf& executor_of,
                              WithHistory with_history);

bool shares_a_train(const Study& one, const Study& other);

/// Whether the first has the worse verdict, or else the higher probability or utilisation.
bool is_worse(const Appraisal& one, const Appraisal& other);

}  // namespace viaduct::bridge
