// The parts of a network's report that tell of a table: its predictions and its columns.
#include <fmt/format.h>

#include "apps/network/report.hpp"
#include "formats/report/report_parts.hpp"
#include "formats/report/wording.hpp"

namespace viaduct::network {
namespace {

std::string column_range_text(const ColumnCoding& column) {
  constexpr std::size_t max_listed = 12;
  const std::size_t listed = std::min(column.labels.size(), max_listed);
  return fmt::format(
      "{}{}{}",
      column.has_labels() ? fmt::to_string(fmt::join(std::span(column.labels).first(listed), " · "))
                          : fmt::format("{:.4g} to {:.4g}", column.low, column.high),
      listed < column.labels.size() ? fmt::format(" and {} more", column.labels.size() - listed)
                                    : "",
      column.has_gaps ? ", or empty" : "");
}

}  // namespace

void add_predictions(const TableExamples& table, const Predictions& predictions, Page& page) {
  constexpr std::size_t max_shown = 12;
  const TableCoding& coding = table.coding;
  page.add("h2", table.is_held_out ? "The held-out rows" : "Predictions");
  if (!coding.classifies() && !predictions.scores.empty())
    add_figure("parity",
               "Each point is a row. It lies on the dashed line if its prediction is exact.", page);
  if (table.is_held_out) return;

  Cells head{number("Line")};
  for (const ColumnCoding& target : coding.targets) head.push_back(number(target.name));
  if (coding.classifies()) head.push_back(number("Probability"));
  head.emplace_back("Caution");
  std::vector<Cells> rows;
  for (std::size_t i = 0; i < std::min(max_shown, table.test_rows.size()); ++i) {
    Cells& row = rows.emplace_back(
        Cells{number(std::to_string(table.test_table->line(table.test_rows[i])))});
    for (auto value = predictions.values[i].begin(); const ColumnCoding& target : coding.targets)
      row.push_back(number(value_text(target, *value++)));
    if (coding.classifies())
      row.push_back(
          number(fmt::format("{:.1f} %", 100 * std::ranges::max(predictions.probabilities[i]))));
    row.emplace_back(predictions.cautions[i]);
  }
  page.table("table", head, rows);
  page.add("p.note", fmt::format("predictions.csv has the {} with their inputs.",
                                 counted(std::ssize(table.test_rows), "row")));
}

void add_columns(const TableCoding& coding, Page& page) {
  std::vector<Cells> rows;
  for (const auto* columns : {&coding.targets, &coding.inputs}) {
    for (const ColumnCoding& column : *columns) {
      rows.push_back({{column.name, "name"},
                      columns == &coding.targets ? "target" : "input",
                      column.has_labels() ? "labels" : "numbers",
                      column_range_text(column)});
    }
  }
  page.add("h2", "Columns").table("table", {"Column", "Use", "Holds", "In training"}, rows);
}

}  // namespace viaduct::network
