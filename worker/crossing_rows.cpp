// A task's rows of crossings.csv.
#include "worker/crossing_rows.hpp"

#include <vector>

#include "formats/csv_writer.hpp"

namespace viaduct {

std::string crossing_rows(const Study& study, const Task& task, const Peaks& peaks) {
  std::vector<std::string> labels;
  for (const Train& train : std::span(study.trains).subspan(task.first_train, task.trains)) {
    for (const double speed : study.speeds_kmh) {
      labels.push_back(CsvWriter().text(train.name).number(speed).take_cells());
    }
  }
  const bool has_vehicles = study.has_vehicles();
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
      if (has_vehicles && study.train_of(first_cell + cell).rides()) {
        add(peaks.details[index].vehicle_acceleration);
        add(peaks.details[index].wheel_unloading);
      } else if (has_vehicles) {
        csv.cells(",");
      }
      csv.end_row();
    }
  }
  return csv.take_rows();
}

}  // namespace viaduct
