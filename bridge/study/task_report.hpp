// What a worker makes of a task, so that the master has only to add it to the rest.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "bridge/solvers/peaks.hpp"
#include "bridge/study/study_results.hpp"

namespace viaduct::bridge {

/// The columns that may follow the properties in samples.csv. Reading skips them, so that the
/// samples of one run can feed another.
inline const std::vector<std::string> sample_result_columns = [] {
  std::vector<std::string> names{"max_displacement_m",
                                 "displacement_train",
                                 "displacement_speed_kmh",
                                 "max_acceleration_ms2",
                                 "train",
                                 "speed_kmh"};
  for (const QuantityDefinition& row : detailed_quantities) {
    if (row.is_in_samples) names.push_back("max_" + std::string(row.column));
  }
  names.emplace_back("failed_crossings");
  return names;
}();

/// The tables that a case may do without.
struct WantedRows {
  bool crossings = true, samples = true, resonances = true;

  void serialize(auto& archive) { archive(crossings, samples, resonances); }
};

/// A task's results, and its rows of the tables.
struct TaskReport {
  StudyResults results;
  std::map<std::string, std::string> rows;  ///< by the name of their table
  /// If the task had only some of the trains: its sample, which the results and rows leave out.
  std::vector<SampleResult> parts;
  std::vector<double> values;

  void serialize(auto& archive) { archive(results, rows, parts, values); }
};

/// Where the rows of a study's tables go.
class RowSink {
 public:
  virtual ~RowSink() = default;

  /// On the thread that ran the task.
  [[nodiscard]] virtual TaskReport report(const Task& task, TaskResult result,
                                          const Peaks& peaks) const = 0;
  /// Tasks come in the order in which they were cut. Each is added to the results too.
  virtual void add(const Task& task, const TaskReport& report, StudyResults& results) = 0;
};

}  // namespace viaduct::bridge
