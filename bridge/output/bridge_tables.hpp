// The CSV files of a bridge study, written as its tasks come in.
#pragma once

#include <string>

#include "bridge/input/bridge_case.hpp"
#include "bridge/output/outcome.hpp"
#include "bridge/output/task_rows.hpp"
#include "formats/result_files.hpp"

namespace viaduct::bridge {

/// Writes a study's tables into its folder. They are those of the deck as it was given, so the rows
/// of any other scenario are dropped. The case and the folder must outlive it.
class BridgeTables final : public RowSink {
 public:
  BridgeTables(const BridgeCase& input, ResultFiles& folder);

  /// Of the tables that grow. A run that is resumed has them already.
  void write_headers();
  [[nodiscard]] TaskReport report(const Task& task, TaskResult result,
                                  const Peaks& peaks) const override {
    return rows_.report(task, std::move(result), peaks);
  }
  void add(const Task& task, const TaskReport& report, StudyResults& results) override;
  void finish(const BridgeOutcome& whole) const;

 private:
  void write_track(const StudyOutcome& outcome) const;
  void write_profiles(const Profiles& profiles) const;

  const Study* study_;
  const BridgeSample* mean_;
  ResultFiles* folder_;
  TaskRows rows_;
  bool keeps_rows_;
};

/// With scenarios of the case's own, each row has the worst of any of them.
std::string envelope_table(const BridgeOutcome& outcome);

}  // namespace viaduct::bridge
