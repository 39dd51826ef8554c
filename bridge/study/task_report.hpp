// What a worker makes of a task, so that the master has only to add it to the rest.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "bridge/study/study_results.hpp"

namespace viaduct::bridge {

/// The columns that may follow the properties in samples.csv. Reading skips them, so that the
/// samples of one run can feed another.
constexpr std::array<std::string_view, 10> sample_result_columns{"max_displacement_m",
                                                                 "displacement_train",
                                                                 "displacement_speed_kmh",
                                                                 "max_acceleration_ms2",
                                                                 "train",
                                                                 "speed_kmh",
                                                                 "max_plain_acceleration_ms2",
                                                                 "max_vehicle_acceleration_ms2",
                                                                 "max_wheel_unloading",
                                                                 "failed_crossings"};

/// The tables that a case may do without.
struct WantedRows {
  bool crossings = true, samples = true, resonances = true;

  void serialize(auto& archive) { archive(crossings, samples, resonances); }
};

struct TaskReport {
  StudyResults findings;
  std::map<std::string, std::string> rows;  ///< by the name of their table
  /// If the task had only some of the trains: its sample, which the findings and rows leave out.
  std::vector<SampleResult> parts;
  std::vector<double> values;

  void serialize(auto& archive) { archive(findings, rows, parts, values); }
};

}  // namespace viaduct::bridge
