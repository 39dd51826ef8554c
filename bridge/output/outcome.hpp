// What a run has to report.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bridge/checks/design_values.hpp"
#include "bridge/input/line_table.hpp"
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
  /// Whether a check's worst value is this scenario's, and not alike in all.
  [[nodiscard]] bool is_governed_by(const Check& check, std::size_t scenario) const;
  /// ", in the scenario light", or nothing if there are none.
  [[nodiscard]] std::string in_scenario(std::size_t scenario) const;
};

/// The case and then its scenarios, in the order of their numbers.
std::vector<BridgeCase*> scenarios_of(BridgeCase& given);

/// Adds the design values and the evidence of convergence. The cases must outlive it.
BridgeOutcome outcome_of(std::span<BridgeCase* const> cases, ScenarioResults results);

/// One bridge of a line with its appraisal, as an entry of the ranking.
struct RankedBridge {
  const LineBridge* bridge;
  Appraisal appraisal;
};

/// The bridges of a line in order of utilisation, and how the run went.
struct LineOutcome {
  RunFacts run;
  std::vector<RankedBridge> ranking;  ///< by falling utilisation

  [[nodiscard]] std::int64_t crossings() const;
  [[nodiscard]] std::int64_t count(Verdict verdict) const;
  /// It fails if any bridge does, and passes only if all do.
  [[nodiscard]] Verdict verdict() const;
  /// That of the bridge with the lowest.
  [[nodiscard]] std::optional<double> passing_kmh() const;
};

/// A study's largest peaks by the moving-load model, for comparison with its own solver's.
struct MovingLoadPeaks {
  float displacement = 0, acceleration = 0;
};
MovingLoadPeaks plain_peaks(const Envelope& envelope);

/// With nothing random the one bridge is the whole truth, and the interval is a point.
Exceedance exceedance_of(const Study& study, const Reliability& found);

}  // namespace viaduct::bridge
