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

/// A cell that would teach the network something false.
struct StrayCell {
  std::size_t row, column;
  std::string fault;  ///< with its remedy
};

std::optional<StrayCell> first_far_number(const TextTable& table, std::size_t column,
                                          const ValueRows& values, std::size_t value) {
  std::vector<double> numbers;
  for (const std::vector<double>& row : values) {
    if (!std::isnan(row[value])) numbers.push_back(row[value]);
  }
  if (numbers.empty()) return std::nullopt;
  const auto [low, high] = usual_range(std::move(numbers));
  const auto is_far = [&](const auto& row) { return row[value] < low || row[value] > high; };
  const auto first = std::ranges::find_if(values, is_far);
  if (first == values.end()) return std::nullopt;
  const std::size_t row = first - values.begin();
  const auto count = std::ranges::count_if(values, is_far);
  return StrayCell{
      row, column,
      fmt::format("{} is {}, far from the others' {:.4g} to {:.4g}{}; check its unit, empty the "
                  "cell if it stands "
                  "for no value, or remove the row if it is a total",
                  quote(table.headings()[column]), table.value(column, row), low, high,
                  count > 1 ? fmt::format(" (the first of {} such cells)", grouped(count)) : "")};
}

/// Whether two neighbouring letters have changed places.
bool is_transposed(std::string word, const std::string& other) {
  const auto wrong = std::ranges::mismatch(word, other).in1;
  if (word.end() - wrong < 2) return false;
  std::iter_swap(wrong, wrong + 1);
  return word == other;
}

/// Codes such as "S235" and "S275", or "Type A" and "Type B", differ by one sign on purpose.
bool is_slip_for(const std::string& label, const std::string& other) {
  constexpr std::size_t shortest_word = 4;
  if (is_number(label)) return false;
  if (folded(label) == folded(other)) return true;
  if (label.find_first_of("0123456789") != std::string::npos) return false;
  const std::size_t wrong = std::ranges::mismatch(label, other).in1 - label.begin();
  const std::size_t start = wrong == 0 ? 0 : label.rfind(' ', wrong - 1) + 1;
  const std::size_t letters = std::min(label.find(' ', wrong), label.size()) - start;
  return (letters >= shortest_word && edit_distance(label, other) == 1) ||
         (letters >= shortest_word - 1 && is_transposed(label, other));
}

/// It is far rarer than another label, and nearly that one. Without such a slip, the first label
/// that is far rarer and occurs only once gives a warning.
std::optional<StrayCell> first_misspelt_label(const TextTable& table, std::size_t column,
                                              std::vector<std::string>& warnings) {
  constexpr std::size_t far_rarer = 10;
  std::map<std::string, std::vector<std::size_t>> rows_of;
  for (std::size_t row = 0; row < table.rows(); ++row)
    rows_of[label_key(table.value(column, row))].push_back(row);
  rows_of.erase("");
  std::map<std::size_t, std::size_t> slips;  // the first rows of each, and of what it may mean
  std::set<std::size_t> lone_rows;
  for (const auto& [label, rows] : rows_of) {
    for (const auto& [other, more] : rows_of) {
      if (more.size() < far_rarer * rows.size()) continue;
      if (rows.size() == 1) lone_rows.insert(rows[0]);
      if (is_slip_for(label, other)) slips[rows[0]] = more[0];
    }
  }
  const auto described = [&](std::size_t row) {
    const std::string_view label = table.value(column, row);
    return fmt::format("in {}, {} is a label of its own, with only {}",
                       quote(table.headings()[column]), quote(label),
                       counted(std::ssize(rows_of.at(label_key(label))), "row"));
  };
  if (!slips.empty()) {
    const auto [row, meant] = *slips.begin();
    return StrayCell{row, column,
                     fmt::format("{}; correct it if it means {}", described(row),
                                 quote(table.value(column, meant)))};
  }
  if (!lone_rows.empty()) {
    warnings.push_back(fmt::format("{}: {}; correct it if it is a slip",
                                   table.place(*lone_rows.begin()), described(*lone_rows.begin())));
  }
  return std::nullopt;
}

}  // namespace

void refuse_summary_rows(const TextTable& table, const TableCoding& coding) {
  const std::set<ColumnLabel> known = labels_of_model(table, coding);
  for (const auto& [word, rows] : summary_words_in(table)) {
    if (!known.contains(word) && !stands_as_label(table, word.first, rows))
      refuse_summary_row(table.place(rows[0]), table.value(word.first, rows[0]));
  }
}

void refuse_stray_cells(const TextTable& table, const TableCoding& coding, const ValueRows& values,
                        std::span<const std::string> as_written,
                        std::vector<std::string>& warnings) {
  std::set<std::size_t> accepted;
  for (const std::string& name : as_written) accepted.insert(table.column(name));
  std::vector<StrayCell> strays;
  const std::vector<ColumnCoding> columns = inputs_and_targets(coding);
  for (std::size_t value = 0; value < columns.size(); ++value) {
    const auto column = table.find(columns[value].name);
    if (!column || accepted.contains(*column)) continue;
    if (auto stray = columns[value].has_labels() ? first_misspelt_label(table, *column, warnings)
                                                 : first_far_number(table, *column, values, value))
      strays.push_back(std::move(*stray));
  }
  if (strays.empty()) return;
  std::ranges::stable_sort(strays, {}, &StrayCell::row);
  std::string others;
  for (const StrayCell& stray : std::span(strays).subspan(1)) {
    others += fmt::format("{} {} in line {}", others.empty() ? ". Check also" : ",",
                          quote(table.headings()[stray.column]), table.line(stray.row));
  }
  throw InputError("{}: {}; if it is right, name the column under as_written in [data]{}",
                   table.place(strays[0].row), strays[0].fault, others);
}

}  // namespace viaduct::network
