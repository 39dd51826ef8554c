// The CSV files of a bridge study, written as its tasks come in.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cases/bridge_case.hpp"
#include "formats/csv_writer.hpp"
#include "formats/output_folder.hpp"
#include "railway/findings.hpp"
#include "reports/outcome.hpp"

namespace viaduct {

/// The case and the folder must outlive it.
class BridgeTables {
 public:
  BridgeTables(const BridgeCase& input, const OutputFolder& folder);

  /// Tasks come in the order in which they were cut. Each is added to the findings too.
  void add(const Task& task, const TaskResult& result, Findings& findings);
  void finish(const BridgeOutcome& outcome);

 private:
  void add_crossing(const Crossing& crossing, CsvWriter& csv) const;
  void add_details(const SampleResult& found, CsvWriter& csv) const;
  void add_failures(std::span<const Failure> failures);
  void add_effects(std::span<const Extreme> extremes);
  void write_envelope(const Envelope& envelope) const;
  void write_track(const BridgeOutcome& outcome) const;
  void write_profiles(const Profiles& profiles) const;

  const Study* study_;
  const Dynamics* mean_;
  const OutputFolder* folder_;
  std::vector<std::string> trains_;  // their names, as cells
  bool frequency_is_variable_, has_offsets_;
  std::optional<OutputFile> crossings_, resonances_, effects_, failures_;
  OutputFile samples_;
};

std::string history_table(const History& history);

}  // namespace viaduct
