// What the bridges of a line come to, and the files that say so.
#pragma once

#include <map>

#include "bridge/input/line_case.hpp"
#include "bridge/line/record_store.hpp"
#include "bridge/line/routes.hpp"
#include "formats/report/run_facts.hpp"

namespace viaduct::bridge {

/// How many bridges have something in common, and the first of them.
struct Tally {
  std::int64_t bridges = 0;
  std::size_t first_row = 0;

  void add(std::size_t row) {
    if (bridges++ == 0) first_row = row;
  }
};

/// One train on all bridges.
struct TrainOutcome {
  std::string name;
  std::int64_t bridges = 0, restricting = 0;
  double lowest_kmh = HUGE_VAL;  ///< permitted; 0 for none
  std::size_t slowest_row = 0;
  std::string category{};
};

/// What is gathered as the ranking is written. Lists are cut off, since that has them whole.
struct LineOutcome {
  RunFacts run{};
  std::int64_t crossings = 0;
  std::array<std::int64_t, verdict_names.size()> counts{};
  std::optional<double> passing_kmh = HUGE_VAL;  ///< of the slowest bridge
  float acceleration = 0, displacement = 0;
  std::vector<BridgeRecord> leaders{};  ///< the first in rank that were assessed
  std::vector<std::pair<std::size_t, Omission>> not_checked{};
  std::vector<std::pair<LabelledText, Tally>> remarks{};
  std::vector<std::string> assumptions{};
  Tally faulty{}, unsurveyed{}, warned{}, beyond_lm71{}, fatigued{};
  std::string first_warning{};
  std::optional<std::pair<double, std::size_t>> shortest_life{};  ///< with its row
  std::map<LabelledText, Tally> worse{};
  std::vector<TrainOutcome> trains{};
  std::vector<RouteProfile> routes{};

  [[nodiscard]] std::int64_t count(Verdict own) const {
    return counts.at(static_cast<std::size_t>(own));
  }
  /// It fails if any bridge does, and passes only if all do.
  [[nodiscard]] Verdict verdict() const {
    if (count(Verdict::fails) > 0) return Verdict::fails;
    return count(Verdict::incomplete) > 0 ? Verdict::incomplete : Verdict::passes;
  }
  /// The records come by rank.
  void add(const BridgeRecord& record);
};

constexpr std::array<std::string_view, 9> line_files{
    "ranking.csv", "permitted_speeds.csv", "speed_profile.csv", "bottlenecks.csv", "fleet.csv",
    "fatigue.csv", "fatigue_life.csv",     "results.xlsx",      "report.html"};

/// Writes every file but the summary. The index is whole.
LineOutcome write_line(const LineCase& input, const RecordIndex& index, const RunFacts& run,
                       OutputFolder& folder);

void write_line_report(const LineCase& input, const RecordIndex& index, const LineOutcome& outcome,
                       const OutputFolder& folder);

std::string summary_json(const LineCase& input, const LineOutcome& outcome);
std::string verdict_text(const LineCase& input, const LineOutcome& outcome);
/// "6 pass, 2 fail"
std::string counts_text(const LineOutcome& outcome);
/// The line's findings under their labels, and then what stands beside its verdict.
std::vector<LabelledText> findings_of(const LineCase& input, const LineOutcome& outcome);

}  // namespace viaduct::bridge
