// A task's rows of the tables that grow.
#include "bridge/output/task_rows.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace viaduct::bridge {

TaskRows::TaskRows(const Study& study, const ModalModel& mean, WantedRows wanted)
    : study_(&study),
      wanted_(wanted),
      frequency_is_variable_(study.varies(Property::first_frequency)) {
  for (const Train& train : study.trains)
    trains_.push_back(CsvWriter().text(train.name).take_cells());
  for (const QuantityDefinition& row : detailed_quantities) {
    if (row.is_in(study) && row.given_by != GivenBy::moving_load_model)
      of_crossings_.push_back(row);
    if (row.is_in(study) && row.is_in_samples) of_samples_.push_back(row);
  }
  for (const OutputChannels& channels : mean.effects) {
    if (is_tabulated(channels.effect)) effects_.push_back(channels.effect);
  }
}

std::map<std::string, std::string> TaskRows::headers() const {
  const std::string of_peaks = "sample,train,speed_kmh,max_displacement_m,max_acceleration_ms2";
  std::string of_details;
  for (const QuantityDefinition& row : of_crossings_)
    of_details += fmt::format(",max_{}", row.column);
  std::map<std::string, std::string> all;
  if (wanted_.crossings) all["crossings.csv"] = of_peaks + of_details + "\n";
  if (wanted_.resonances) all["resonances.csv"] = of_peaks + "\n";

  CsvWriter csv;
  if (wanted_.samples) {
    csv.text("sample");
    for (const std::string& name : study_->variable_names()) csv.text(name);
    if (!frequency_is_variable_) csv.text(key_of(Property::first_frequency).name);
    for (const std::string& name : std::span(sample_result_columns).first(6)) csv.text(name);
    for (const QuantityDefinition& row : of_samples_) csv.text(fmt::format("max_{}", row.column));
    if (!study_->is_linear()) csv.text(sample_result_columns.back());
    all["samples.csv"] = csv.end_row().take_rows();
  }

  if (study_->analysis.examined == Examined::governing) return all;
  csv.cells("sample,train,speed_kmh");
  for (const Effect effect : effects_) {
    const std::string_view name = definition_of(effect).name;
    csv.text(fmt::format("max_{}", definition_of(effect).column)).text(fmt::format("{}_x_m", name));
    if (study_->twists() && !is_force(effect)) csv.text(fmt::format("{}_offset_m", name));
  }
  all["effects.csv"] = csv.end_row().take_rows();
  return all;
}

TaskReport TaskRows::report(const Task& task, TaskResult result, const Peaks& peaks) const {
  TaskReport report;
  report.results.add_crossings(*study_, task, result);
  if (study_->analysis.examined != Examined::governing)
    report.rows["effects.csv"] = effect_rows(result.examination.extremes);
  CsvWriter csv;
  for (const auto& [crossing, displacement, acceleration] : result.resonances) {
    if (wanted_.resonances)
      start_row(crossing, csv).number(displacement).number(acceleration).end_row();
  }
  report.rows["resonances.csv"] = csv.take_rows();
  for (const auto& [crossing, time] : result.failures)
    start_row(crossing, csv).number(static_cast<float>(time)).end_row();
  report.rows["failures.csv"] = csv.take_rows();

  if (task.has_samples()) {
    if (wanted_.crossings) report.rows["crossings.csv"] = crossing_rows(task, peaks);
    if (task.trains == std::ssize(trains_)) {
      report.rows["samples.csv"] = sample_rows(task, result.values, result.samples, report.results);
    } else {
      report.parts = std::move(result.samples);
      report.values = std::move(result.values);
    }
  }
  std::erase_if(report.rows, [](const auto& table) { return table.second.empty(); });
  return report;
}

std::string TaskRows::sample_rows(const Task& task, std::span<const double> values,
                                  std::span<const SampleResult> samples,
                                  StudyResults& results) const {
  CsvWriter csv;
  const auto add_row = [&](std::int64_t sample, auto own_values, const SampleResult& found) {
    csv.number(sample);
    for (const double value : own_values) csv.number(value);
    if (!frequency_is_variable_) csv.number(static_cast<float>(found.first_frequency_hz));
    for (const Worst& worst : {found[Quantity::displacement], found[Quantity::acceleration]}) {
      const Crossing crossing = crossing_of(*study_, sample, worst);
      found.failed > 0 ? csv.cells("nan") : csv.number(worst.value);
      csv.cells(trains_[crossing.train]).number(crossing.speed_kmh);
    }
    add_details(found, csv);
    csv.end_row();
  };
  results.add_samples(*study_, task, values, samples,
                      wanted_.samples ? StudyResults::SampleTaker(add_row) : nullptr);
  return csv.take_rows();
}

std::string TaskRows::crossing_rows(const Task& task, const Peaks& peaks) const {
  const Study& study = *study_;
  std::vector<std::string> labels;
  for (const Train& train : std::span(study.trains).subspan(task.first_train, task.trains)) {
    for (const double speed : study.speeds_kmh) {
      labels.push_back(CsvWriter().text(train.name).number(speed).take_cells());
    }
  }
  const std::size_t first_cell = task.first_train * study.speeds_kmh.size();
  CsvWriter csv;
  for (int sample = 0; sample < task.samples; ++sample) {
    for (std::size_t cell = 0; cell < peaks.cells; ++cell) {
      const std::size_t index = peaks.index(cell, sample);
      csv.number(task.first_sample + sample).cells(labels[cell]);
      const bool failed = peaks.failed(index);
      const auto add = [&](float peak) { failed ? csv.cells("nan") : csv.number(peak); };
      add(peaks.displacements[index]);
      add(peaks.accelerations[index]);
      for (const QuantityDefinition& row : of_crossings_) {
        if (row.is_solved_under(study.train_of(first_cell + cell))) {
          add(peaks.details[index].*row.value);
        } else {
          csv.text("");
        }
      }
      csv.end_row();
    }
  }
  return csv.take_rows();
}

std::string TaskRows::effect_rows(std::span<const Extreme> extremes) const {
  const bool has_offsets = study_->twists();
  CsvWriter csv;
  for (; !extremes.empty(); extremes = extremes.subspan(effects_.size())) {
    start_row(extremes.front().crossing, csv);
    for (const Extreme& most : extremes.first(effects_.size())) {
      csv.number(static_cast<float>(most.value)).number(static_cast<float>(most.location.x));
      if (has_offsets && !is_force(most.effect))
        csv.number(static_cast<float>(most.location.offset));
    }
    csv.end_row();
  }
  return csv.take_rows();
}

CsvWriter& TaskRows::start_row(const Crossing& crossing, CsvWriter& csv) const {
  crossing.sample == mean_sample ? csv.text("mean") : csv.number(crossing.sample);
  return csv.cells(trains_[crossing.train]).number(crossing.speed_kmh);
}

void TaskRows::add_details(const SampleResult& found, CsvWriter& csv) const {
  for (const QuantityDefinition& row : of_samples_) {
    const bool is_unknown = found.failed > 0 && row.given_by != GivenBy::moving_load_model;
    is_unknown ? csv.cells("nan") : csv.number(found[row.quantity].value);
  }
  if (!study_->is_linear()) csv.number(found.failed);
}

}  // namespace viaduct::bridge
