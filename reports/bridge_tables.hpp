// The CSV files of a bridge study, written as its tasks come in.
#pragma once

#include <string>

#include "cases/bridge_case.hpp"
#include "formats/output_folder.hpp"
#include "reports/outcome.hpp"
#include "rows/task_rows.hpp"

namespace viaduct {

/// The case and the folder must outlive it.
class BridgeTables {
 public:
  BridgeTables(const BridgeCase& input, OutputFolder& folder);

  /// Of the tables that grow. A run that is resumed has them already.
  void write_headers();
  /// Tasks come in the order in which they were cut. Each is added to the findings too.
  void add(const Task& task, const TaskReport& report, Findings& findings);
  void finish(const BridgeOutcome& outcome) const;

 private:
  void write_envelope(const Envelope& envelope) const;
  void write_track(const BridgeOutcome& outcome) const;
  void write_profiles(const Profiles& profiles) const;

  const Study* study_;
  const Dynamics* mean_;
  OutputFolder* folder_;
  TaskRows rows_;
};

std::string history_table(const History& history);

}  // namespace viaduct
