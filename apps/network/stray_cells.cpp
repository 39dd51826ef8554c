// Finding summary rows, far-off numbers and stray labels in a table.
#include "apps/network/stray_cells.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/names.hpp"
#include "formats/number.hpp"
#include "formats/report/wording.hpp"
#include "formats/summary_row.hpp"

namespace viaduct::network {
namespace {

std::vector<ColumnCoding> inputs_and_targets(const TableCoding& coding) {
  std::vector<ColumnCoding> all = coding.inputs;
  all.insert(all.end(), coding.targets.begin(), coding.targets.end());
  return all;
}

/// A column, and the key of a label in it.
using ColumnLabel = std::pair<std::size_t, std::string>;

std::set<ColumnLabel> labels_of_model(const TextTable& table, const TableCoding& coding) {
  std::set<ColumnLabel> all;
  for (const ColumnCoding& own : inputs_and_targets(coding)) {
    const auto column = table.find(own.name);
    if (!column) continue;
    for (const std::string& label : own.labels) all.emplace(*column, label_key(label));
  }
  return all;
}

/// The rows that start with each such word.
std::map<ColumnLabel, std::vector<std::size_t>> summary_words_in(const TextTable& table) {
  std::map<ColumnLabel, std::vector<std::size_t>> all;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    std::size_t column = 0;
    while (column + 1 < table.headings().size() && table.value(column, row).empty()) ++column;
    if (is_summary_word(table.value(column, row)))
      all[{column, label_key(table.value(column, row))}].push_back(row);
  }
  return all;
}

/// A footnote may follow the last row that has several cells.
std::size_t last_full_row(const TextTable& table) {
  for (std::size_t row = table.rows() - 1; row > 0; --row) {
    int filled = 0;
    for (std::size_t column = 0; column < table.headings().size(); ++column)
      filled += table.value(column, row).empty() ? 0 : 1;
    if (filled > 1) return row;
  }
  return 0;
}

// Summaries of groups stand one by one, and one of them starts or ends the table.
bool stands_as_label(const TextTable& table, std::size_t column,
                     std::span<const std::size_t> rows) {
  const std::size_t last = last_full_row(table);
  const auto are_neighbours = [&](std::size_t one, std::size_t next) {
    return next == one + 1 && next < last;
  };
  if (std::ranges::adjacent_find(rows, are_neighbours) != rows.end()) return true;
  return rows.size() > 2 && !is_summary_word(table.value(column, 0)) &&
         !is_summary_word(table.value(column, last));
}

/// As loggers write for no value: -99, -999 and so on.
bool is_code_of_nines(double value) {
  return value <= -99 && fmt::format("{}", -value).find_first_not_of('9') == std::string::npos;
}

/// The range that grows from the median until it has half of the numbers, and the next one is ten
/// times its width away. It leaves out a code that is the only negative number.
std::pair<double, double> usual_range(std::vector<double> numbers) {
  constexpr std::ptrdiff_t fewest = 5;
  constexpr double far_off = 10;
  std::ranges::sort(numbers);
  const auto second = std::ranges::upper_bound(numbers, numbers.front());
  if (is_code_of_nines(numbers.front()) && second != numbers.end() && *second >= 0)
    numbers.erase(numbers.begin(), second);
  auto low = numbers.begin() + std::ssize(numbers) / 2;
  auto high = low;
  while (high - low + 1 < std::ssize(numbers)) {
    const double below = low == numbers.begin() ? HUGE_VAL : *low - low[-1];
    const double above = high + 1 == numbers.end() ? HUGE_VAL : high[1] - *high;
    const bool is_settled = high - low >= std::max(fewest, std::ssize(numbers) / 2) && *high > *low;
    if (is_settled && std::min(below, above) > far_off * (*high - *low)) break;
    below < above ? --low : ++high;
  }
  return {*low, *high};
}

/// A number that lies outside the range of the rest of its column.
struct FarCell {
  std::size_t row, column;
  double low, high;
};

void add_far_cells(const ValueRows& values, std::size_t value, std::size_t column,
                   std::vector<FarCell>& cells) {
  std::vector<double> numbers;
  for (const std::vector<double>& row : values) {
    if (!std::isnan(row[value])) numbers.push_back(row[value]);
  }
  if (numbers.empty()) return;
  const auto [low, high] = usual_range(std::move(numbers));
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (values[row][value] < low || values[row][value] > high)
      cells.push_back({row, column, low, high});
  }
}

std::string far_cells_text(const TextTable& table, std::span<const FarCell> cells) {
  const auto [row, column, low, high] = std::ranges::min(cells, {}, &FarCell::row);
  return fmt::format(
      "{}: {} is {}, far from the others' {:.4g} to {:.4g}{}; empty the cell if it stands for no "
      "value, or remove the row if it is a total",
      table.place(row), quote(table.headings()[column]), table.value(column, row), low, high,
      cells.size() > 1
          ? fmt::format(" (the first of {} that are far off)", counted(std::ssize(cells), "cell"))
          : "");
}

/// Codes such as "S235" and "S275", or "A" and "B", differ by one sign on purpose.
bool is_slip_for(const std::string& label, const std::string& other) {
  constexpr std::size_t shortest_word = 4;
  if (is_number(label)) return false;
  const bool is_word =
      label.size() >= shortest_word && label.find_first_of("0123456789") == std::string::npos;
  return folded(label) == folded(other) || (is_word && edit_distance(label, other) == 1);
}

/// A stray label is far rarer than another, and either is nearly that one or occurs only once.
void warn_of_stray_label(const TextTable& table, std::size_t column,
                         std::vector<std::string>& warnings) {
  constexpr std::size_t far_rarer = 10;
  std::map<std::string, std::vector<std::size_t>> rows_of;
  for (std::size_t row = 0; row < table.rows(); ++row)
    rows_of[label_key(table.value(column, row))].push_back(row);
  rows_of.erase("");
  std::map<std::pair<bool, std::size_t>, std::string> strays;  // slips first, and then by row
  for (const auto& [label, rows] : rows_of) {
    for (const auto& [other, more] : rows_of) {
      if (more.size() < far_rarer * rows.size()) continue;
      if (rows.size() == 1) strays[{true, rows[0]}] = "correct it if it is a slip";
      if (is_slip_for(label, other))
        strays[{false, rows[0]}] = "correct it if it means " + quote(table.value(column, more[0]));
    }
  }
  if (strays.empty()) return;
  const std::size_t row = strays.begin()->first.second;
  const std::string_view label = table.value(column, row);
  warnings.push_back(fmt::format("{}: in {}, {} is a label of its own, with only {}; {}",
                                 table.place(row), quote(table.headings()[column]), quote(label),
                                 counted(std::ssize(rows_of.at(label_key(label))), "row"),
                                 strays.begin()->second));
}

}  // namespace

void refuse_summary_rows(const TextTable& table, const TableCoding& coding) {
  const std::set<ColumnLabel> known = labels_of_model(table, coding);
  for (const auto& [word, rows] : summary_words_in(table)) {
    if (!known.contains(word) && !stands_as_label(table, word.first, rows))
      refuse_summary_row(table.place(rows[0]), table.value(word.first, rows[0]));
  }
}

void warn_of_stray_cells(const TextTable& table, const TableCoding& coding, const ValueRows& values,
                         std::vector<std::string>& warnings) {
  std::vector<FarCell> far_cells;
  const std::vector<ColumnCoding> columns = inputs_and_targets(coding);
  for (std::size_t value = 0; value < columns.size(); ++value) {
    const std::size_t column = table.column(columns[value].name);
    columns[value].has_labels() ? warn_of_stray_label(table, column, warnings)
                                : add_far_cells(values, value, column, far_cells);
  }
  if (!far_cells.empty()) warnings.push_back(far_cells_text(table, far_cells));
}

}  // namespace viaduct::network
