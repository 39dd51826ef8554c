// A task's rows of the tables that grow. Workers format them, since one master could not keep up.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "bridge/model/modal_model.hpp"
#include "bridge/solvers/peaks.hpp"
#include "bridge/study/task_report.hpp"
#include "formats/csv_writer.hpp"

namespace viaduct::bridge {

/// Formats a task's results as rows of the CSV tables. The study must outlive it.
class TaskRows {
 public:
  TaskRows(const Study& study, const ModalModel& mean, WantedRows wanted);

  /// Of the tables that the study has, by their names. That of failures starts with the first.
  [[nodiscard]] std::map<std::string, std::string> headers() const;
  static constexpr std::string_view failures_header = "sample,train,speed_kmh,time_s\n";

  [[nodiscard]] TaskReport report(const Task& task, TaskResult result, const Peaks& peaks) const;
  /// Adds samples to the results, and gives the rows of samples.csv of those that are then whole.
  std::string sample_rows(const Task& task, std::span<const double> values,
                          std::span<const SampleResult> samples, StudyResults& results) const;

 private:
  [[nodiscard]] std::string crossing_rows(const Task& task, const Peaks& peaks) const;
  [[nodiscard]] std::string effect_rows(std::span<const Extreme> extremes) const;
  CsvWriter& start_row(const Crossing& crossing, CsvWriter& csv) const;
  void add_details(const SampleResult& found, CsvWriter& csv) const;

  const Study* study_;
  std::vector<Effect> effects_{Effect::displacement, Effect::acceleration};
  std::vector<QuantityDefinition> of_crossings_, of_samples_;  // beyond the first two
  WantedRows wanted_;
  bool frequency_is_variable_;       // else it is among a sample's results
  std::vector<std::string> trains_;  // their names, as cells
};

}  // namespace viaduct::bridge
