// What a run has to report.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bridge/checks/design_values.hpp"
#include "bridge/fatigue/worst_details.hpp"
#include "bridge/input/bridge_case.hpp"
#include "bridge/study/convergence.hpp"
#include "bridge/study/scenarios.hpp"
#include "formats/report/run_facts.hpp"

namespace viaduct::bridge {

/// What one scenario's study has found, with its case.
struct ScenarioOutcome : StudyOutcome {
  const BridgeCase* input;

  [[nodiscard]] const Study& study() const { return input->study; }
  [[nodiscard]] const std::string& name() const { return input->scenario; }
};

/// The whole check of one bridge, and how it ran.
struct BridgeOutcome {
  std::vector<ScenarioOutcome> scenarios;  ///< the first is the deck as it was given
  Appraisal appraisal;                     ///< of them all
  std::vector<DesignValue> design_values{};
  std::vector<ConvergenceRun> convergence{};
  std::vector<FleetRatio> fleet{};
  std::optional<Categories> categories{};
  std::optional<Appraisal> uncalibrated{};  ///< of the same case without its measurements
  RunFacts run{};

  [[nodiscard]] bool has_scenarios() const { return scenarios.size() > 1; }
  [[nodiscard]] const ScenarioOutcome& as_given() const { return scenarios.front(); }
  /// That which decides the verdict.
  [[nodiscard]] const ScenarioOutcome& governing() const {
    return scenarios[appraisal.governing.scenario];
  }
  /// That with the largest acceleration.
  [[nodiscard]] const ScenarioOutcome& most_shaken() const {
    return scenarios[appraisal.extremes.at(Effect::acceleration).scenario];
  }
  /// That with the shortest life, or null if fatigue was not assessed.
  [[nodiscard]] const ScenarioOutcome* most_fatigued() const {
    const auto number = shortest_lived(scenarios);
    return number ? &scenarios[*number] : nullptr;
  }
  [[nodiscard]] std::vector<WorstDetail> worst_details() const {
    std::vector<WorstDetail> all;
    for (const ScenarioOutcome& own : scenarios)
      keep_worse_details(own.name(), own.study(), own.fatigue, all);
    return all;
  }
  /// Whether a check's worst value is this scenario's, and not alike in all.
  [[nodiscard]] bool is_governed_by(const Check& check, std::size_t scenario) const;
  /// ", in the scenario light", or nothing if there are none.
  [[nodiscard]] std::string in_scenario(std::size_t scenario) const;
};

/// The case and then its scenarios, in the order of their numbers.
std::vector<BridgeCase*> scenarios_of(BridgeCase& given);

std::vector<Scenario> scenarios_in(std::span<BridgeCase* const> cases);

/// What a study is run for. Each has the same verdict.
enum class Thoroughness {
  verdict,  ///< with the required checks and the permitted speed
  peaks,    ///< and the first sample's peaks against speed
  whole,
};
/// Leaves out of a solved case's studies what that does not need.
void limit_to(Thoroughness thoroughness, BridgeCase& input);

/// The verdict of a case that is not yet solved.
Appraisal appraisal_of(BridgeCase input,
                       const std::function<std::unique_ptr<Executor>(BridgeCase&)>& executor_for);

/// Adds the warnings, the design values and the evidence of convergence. The cases must outlive it.
BridgeOutcome outcome_of(std::span<BridgeCase* const> cases, ScenarioResults results);

/// A study's largest peaks by the moving-load model, for comparison with its own solver's.
struct MovingLoadPeaks {
  float displacement = 0, acceleration = 0;
};
MovingLoadPeaks plain_peaks(const Envelope& envelope);

/// With nothing random the one bridge is the whole truth, and the interval is a point.
Exceedance exceedance_of(const Study& study, const Reliability& found);

}  // namespace viaduct::bridge
