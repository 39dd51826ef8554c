// A task's rows of the tables that grow. Workers format them, since one master could not keep up.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "formats/csv_writer.hpp"
#include "railway/modal_model.hpp"
#include "railway/task_report.hpp"
#include "simulation/peaks.hpp"

namespace viaduct {

/// The study must outlive it.
class TaskRows {
 public:
  TaskRows(const Study& study, const ModalModel& mean, WantedRows wanted);

  [[nodiscard]] TaskReport report(const Task& task, TaskResult result, const Peaks& peaks) const;
  /// Adds samples to the findings, and gives the rows of samples.csv of those that are then whole.
  std::string sample_rows(const Task& task, std::span<const double> values,
                          std::span<const SampleResult> samples, Findings& findings) const;

  /// Else samples.csv has a column for it among the results.
  [[nodiscard]] bool frequency_is_variable() const { return frequency_is_variable_; }

 private:
  [[nodiscard]] std::string crossing_rows(const Task& task, const Peaks& peaks) const;
  [[nodiscard]] std::string effect_rows(std::span<const Extreme> extremes) const;
  CsvWriter& start_row(const Crossing& crossing, CsvWriter& csv) const;
  void add_details(const SampleResult& found, CsvWriter& csv) const;

  const Study* study_;
  std::size_t effects_;
  WantedRows wanted_;
  bool frequency_is_variable_;
  std::vector<std::string> trains_;  // their names, as cells
};

}  // namespace viaduct
