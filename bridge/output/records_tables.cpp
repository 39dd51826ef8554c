// The tables of measured records.
#include "bridge/identification/damping_trend.hpp"
#include "bridge/output/records.hpp"
#include "formats/csv_writer.hpp"

namespace viaduct::bridge {
namespace {

CsvWriter& add_floats(CsvWriter& csv, std::initializer_list<double> values) {
  for (const double value : values) csv.number(static_cast<float>(value));
  return csv;
}

std::string identified_csv(const Identification& found, double limit_ms2) {
  constexpr std::array<std::string_view, 3> trend_names{"none", "rises", "falls"};
  CsvWriter csv;
  csv.cells("mode,frequency_hz,frequency_sd_hz,damping_percent,damping_sd_percent")
      .cells(
          "frequency_scatter_hz,damping_scatter_percent,largest_amplitude_ms2,safe_damping_percent")
      .cells("damping_trend,source,observations")
      .end_row();
  for (int number = 1; const IdentifiedMode& mode : found.modes) {
    const DampingTrend damping(mode);
    const std::vector<ModeObservation> parts = mode.counted();
    add_floats(csv.number(number++),
               {mode.frequency_hz.value, mode.frequency_hz.sd, mode.damping_percent.value,
                mode.damping_percent.sd, mode.frequency_scatter_hz, mode.damping_scatter_percent,
                damping.largest_amplitude(), damping.at(limit_ms2).lower_bound()});
    csv.text(name_of(damping.trend(), trend_names))
        .text(parts.front().passage ? "free decay" : "ambient");
    csv.number(parts.size()).end_row();
  }
  return csv.take_rows();
}

std::string identified_shapes_csv(const Identification& found) {
  CsvWriter csv;
  csv.cells("mode,sensor,shape,shape_sd").end_row();
  for (std::size_t mode = 0; mode < found.modes.size(); ++mode) {
    for (auto name = found.sensors.begin(); const auto [value, sd] : found.modes[mode].shape) {
      if (!std::isnan(value)) add_floats(csv.number(mode + 1).text(*name), {value, sd}).end_row();
      ++name;
    }
  }
  return csv.take_rows();
}

std::string damping_csv(const MeasuredRecords& measured) {
  CsvWriter csv;
  csv.cells("mode,record,passage,frequency_hz,amplitude_ms2,damping_percent,damping_sd_percent")
      .end_row();
  for (std::size_t mode = 0; mode < measured.found.modes.size(); ++mode) {
    for (const ModeObservation& own : measured.found.modes[mode].observations) {
      for (const auto& [amplitude, percent] : own.points) {
        csv.number(mode + 1).text(measured.records[own.record].name);
        own.passage ? csv.number(*own.passage + 1) : csv.text("");
        add_floats(csv, {own.frequency_hz.value, amplitude, percent.value, percent.sd}).end_row();
      }
    }
  }
  return csv.take_rows();
}

std::string passages_csv(const MeasuredRecords& measured) {
  CsvWriter csv;
  csv.cells(
         "record,passage,from_s,to_s,train,speed_kmh,peak_ms2,sensor,peak_is_lower_bound,low_pass_"
         "hz")
      .cells("free_from_s,remark")
      .end_row();
  for (const DecayWindow& decay : measured.found.decays) {
    const Record& record = measured.records[decay.record];
    const MeasuredPassage& passage = record.passages[decay.passage];
    const std::size_t sensor = std::ranges::max_element(passage.peaks) - passage.peaks.begin();
    csv.text(record.name).number(decay.passage + 1);
    add_floats(csv, {record.time_s(passage.stretch.begin), record.time_s(passage.stretch.end)});
    csv.text(passage.train).number(std::optional<float>(passage.speed_kmh));
    add_floats(csv, {passage.peaks[sensor]}).text(record.sensors[sensor].name);
    csv.text(std::ranges::count(passage.is_lower_bound, true) > 0 ? "true" : "false");
    add_floats(csv, {record.low_pass_hz});
    decay.refusal.empty() ? add_floats(csv, {decay.from_s}) : csv.text("");
    csv.text(decay.refusal).end_row();
  }
  return csv.take_rows();
}

std::string faults_csv(std::span<const Record> records) {
  CsvWriter csv;
  csv.cells("record,sensor,fault,from_s,to_s,text").end_row();
  for (const Record& record : records) {
    for (const RecordFault& fault : record.faults) {
      csv.text(record.name).text(fault.sensor).text(fault.kind);
      add_floats(csv, {fault.from_s, fault.to_s}).text(fault.text).end_row();
    }
  }
  return csv.take_rows();
}

}  // namespace

void write_records_tables(const MeasuredRecords& measured, double limit_ms2, ResultFiles& folder) {
  folder.write("identified.csv", identified_csv(measured.found, limit_ms2));
  folder.write("identified_shapes.csv", identified_shapes_csv(measured.found));
  folder.write("damping.csv", damping_csv(measured));
  folder.write("passages.csv", passages_csv(measured));
  folder.write("faults.csv", faults_csv(measured.records));
}

std::string changes_csv(const SetComparison& comparison) {
  CsvWriter csv;
  csv.cells("mode,quantity,sensor,earlier,present,scatter,changed").end_row();
  for (const ModeChange& change : comparison.changes) {
    csv.number(change.mode + 1).text(change.quantity).text(change.sensor);
    add_floats(csv, {change.earlier, change.present, change.scatter});
    csv.text(change.is_significant() ? "true" : "false").end_row();
  }
  return csv.take_rows();
}

}  // namespace viaduct::bridge
