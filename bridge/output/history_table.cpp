// The table of one crossing's time history.
#include "bridge/output/history_table.hpp"

#include <span>

#include "formats/csv_writer.hpp"

namespace viaduct::bridge {
namespace {

/// A history's columns. The history must outlive it.
struct HistoryColumns {
  explicit HistoryColumns(const History& history) : times(history.signals.front().values.size()) {
    for (std::size_t row = 0; row < times.size(); ++row)
      times[row] = static_cast<float>(static_cast<double>(row) * history.time_step);
    add("time_s", times);
    for (const Signal& signal : history.signals)
      add(definition_of(signal.effect).column, signal.values);
    for (const auto& [name, values] : history.series) add(name, values);
    csv.end_row();
  }

  void add(std::string_view name, std::span<const float> values) {
    csv.text(name);
    all.push_back(values.first(times.size()));
  }

  std::vector<float> times;
  std::vector<std::span<const float>> all;
  CsvWriter csv;  ///< with the header
};

std::string history_floats(const History& history) {
  HistoryColumns columns(history);
  std::string bytes = columns.csv.take_rows();
  bytes.reserve(bytes.size() + columns.all.size() * columns.all.front().size_bytes());
  for (const std::span<const float> values : columns.all)
    bytes.append(reinterpret_cast<const char*>(values.data()), values.size_bytes());
  return bytes;
}

}  // namespace

std::string history_table(const History& history) {
  HistoryColumns columns(history);
  for (std::size_t row = 0; row < columns.times.size(); ++row) {
    for (const std::span<const float> values : columns.all) columns.csv.number(values[row]);
    columns.csv.end_row();
  }
  return columns.csv.take_rows();
}

void write_history(const History& history, HistoryForm form, ResultFiles& files) {
  if (history.signals.empty()) return;
  form == HistoryForm::text ? files.write("history.csv", history_table(history))
                            : files.write("history.f32", history_floats(history));
}

}  // namespace viaduct::bridge
