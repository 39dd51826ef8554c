// What a run has to report.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bridge/input/line_table.hpp"
#include "bridge/study/run_study.hpp"
#include "formats/report/run_facts.hpp"

namespace viaduct::bridge {

/// A study, and how it ran.
struct BridgeOutcome : StudyOutcome {
  RunFacts run;
};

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
