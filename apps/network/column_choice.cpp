// Choosing a table's inputs and targets.
#include "apps/network/column_choice.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/predicate.hpp>
#include <cmath>
#include <numeric>

#include "apps/network/column_units.hpp"
#include "base/names.hpp"
#include "formats/number.hpp"

namespace viaduct::network {
namespace {

constexpr std::size_t max_named_columns = 10'000, max_labels = 1000, max_usual_labels = 100;

/// Names, dates and remarks seldom repeat, so nothing can be learnt from them.
bool seldom_repeat(std::size_t labels, std::size_t rows) { return labels > 4 && 2 * labels > rows; }

bool is_whole_number(const std::string& label) {
  const auto number = parse_number(label_key(label), '.');
  return number && *number == std::floor(*number);
}

ColumnCoding coding_of(const TextTable& table, std::size_t column) {
  return {.name = table.headings()[column], .unit = unit_for_training(table, column)};
}

}  // namespace

std::vector<std::string> names_in(const CaseValue& key) {
  std::vector<std::string> names;
  for (const CaseValue& item : key.items(max_named_columns)) names.push_back(item.as_typed());
  return names;
}

ColumnChoice::ColumnChoice(const CaseTable& data, const TextTable& table,
                           std::vector<std::string>& warnings)
    : data_(&data),
      table_(&table),
      warnings_(&warnings),
      targets_(columns_of("target")),
      labelled_(columns_of("labels")) {}

std::set<std::size_t> ColumnChoice::columns_of(std::string_view key) const {
  std::set<std::size_t> columns;
  if (const auto given = data_->find(key)) {
    for (const std::string& name : names_in(*given)) columns.insert(table_->column(name));
  }
  return columns;
}

bool ColumnChoice::is_numeric(std::size_t column) const {
  return !labelled_.contains(column) && table_->holds_numbers(column);
}

/// Each in its commonest spelling. Numbers come first, by their size.
std::vector<std::string> ColumnChoice::labels_in(std::size_t column,
                                                 std::span<const std::size_t> rows) const {
  std::map<std::string_view, int> counts;
  for (const std::size_t row : rows) ++counts[table_->value(column, row)];
  counts.erase("");
  std::map<std::pair<double, std::string>, std::string_view> spellings;
  for (const auto& [label, count] : counts) {
    const std::string key = label_key(label);
    const auto [own, is_new] =
        spellings.try_emplace({parse_number(key, '.').value_or(HUGE_VAL), key}, label);
    if (count > counts.at(own->second)) own->second = label;
  }
  std::vector<std::string> labels;
  labels.reserve(spellings.size());
  for (const auto& [key, label] : spellings) labels.emplace_back(label);
  return labels;
}

void ColumnChoice::warn_of_spellings(std::size_t column) const {
  std::map<std::string, std::string_view> first;
  for (std::size_t row = 0; row < table_->rows(); ++row) {
    const std::string_view label = table_->value(column, row);
    const std::string_view other = first.try_emplace(label_key(label), label).first->second;
    if (other == label || is_number(label)) continue;
    warnings_->push_back(fmt::format(
        "{}: in {}, {} is taken as {}, since letter case does not count; rename it if they differ",
        table_->place(row), quote(table_->headings()[column]), quote(label), quote(other)));
    return;
  }
}

std::vector<ColumnCoding> ColumnChoice::targets(std::optional<bool> classifies) {
  constexpr std::size_t max_likely_classes = 10;
  const CaseValue key = data_->at("target", "\"the column to predict\"");
  std::vector<std::size_t> rows(table_->rows());
  std::iota(rows.begin(), rows.end(), 0);
  std::vector<ColumnCoding> all;
  for (const std::size_t column : targets_) {
    ColumnCoding& target = all.emplace_back(coding_of(*table_, column));
    const std::vector<std::string> labels = labels_in(column, rows);
    if (labels.size() < 2)
      key.reject("names {}, which has {} value; there is nothing to learn", quote(target.name),
                 labels.empty() ? "no" : "only one");
    if (is_numeric(column)) {
      if (targets_.size() > 1 || !std::ranges::all_of(labels, is_whole_number)) continue;
      if (!classifies && labels.size() > 2 && labels.size() <= max_likely_classes) {
        warnings_->push_back(fmt::format(
            "{0} has only {1} whole numbers, and is predicted as a quantity; if they are classes, "
            "set labels = [{0}] in [data]",
            quote(target.name), labels.size()));
      }
      if (!classifies.value_or(labels.size() == 2)) continue;
    }
    if (targets_.size() > 1)
      key.reject("names {}, which holds labels and so must be the only target", quote(target.name));
    if (labels.size() > max_labels || seldom_repeat(labels.size(), rows.size())) {
      key.reject(
          "names {}, which has {} different labels, such as {}; that is too many for classes, so "
          "write plain numbers if it is a quantity",
          quote(target.name), labels.size(), quote(labels.back()));
    }
    warn_of_spellings(column);
    target.labels = labels;
  }
  return all;
}

// In a table that is sorted by its target, such a column would give the answer away.
bool ColumnChoice::numbers_the_rows(std::size_t column) const {
  constexpr std::array<std::string_view, 7> usual{"id",    "no",  "nr",      "number",
                                                  "index", "row", "unnamed0"};
  const std::string& heading = table_->headings()[column];
  const bool is_so_named = folded(heading).empty() || find_name(heading, usual) ||
                           boost::iends_with(heading, "_id") || boost::iends_with(heading, " id") ||
                           heading.ends_with("Id") || heading.ends_with("ID");
  const std::size_t first = table_->value(column, 0) == "0" ? 0 : 1;
  std::set<std::string_view> met;
  bool counts = true;
  for (std::size_t row = 0; row < table_->rows() && (counts || is_so_named); ++row) {
    const std::string_view cell = table_->value(column, row);
    counts = counts && cell == std::to_string(first + row);
    if (cell.find_first_not_of("0123456789") == std::string_view::npos) met.insert(cell);
  }
  return counts || (is_so_named && seldom_repeat(met.size(), table_->rows()));
}

/// Empty if the column is of use.
std::string ColumnChoice::why_useless(std::size_t column, std::span<const std::size_t> rows) const {
  if (table_->headings()[column].empty()) return "no heading";
  std::set<std::string_view> values;
  std::size_t filled = 0;
  for (const std::size_t row : rows) {
    values.insert(table_->value(column, row));
    filled += table_->value(column, row).empty() ? 0 : 1;
  }
  if (values.size() < 2) return "it never changes";
  if (is_numeric(column)) {
    const bool is_alone = table_->headings().size() == targets_.size() + 1;
    return !is_alone && numbers_the_rows(column) ? "it numbers the rows" : "";
  }
  const std::size_t labels = labels_in(column, rows).size();
  const bool are_many = labels > max_usual_labels || seldom_repeat(labels, filled);
  return are_many && !labelled_.contains(column) ? fmt::format("{} different texts", labels) : "";
}

std::vector<ColumnCoding> ColumnChoice::inputs(std::span<const std::size_t> training_rows) {
  const auto named = data_->find("inputs");
  const std::set<std::size_t> chosen = columns_of("inputs");
  const std::set<std::size_t> ignored = columns_of("ignore");
  std::vector<ColumnCoding> all;
  std::vector<std::string> left_out;
  for (std::size_t column = 0; column < table_->headings().size(); ++column) {
    const std::string& name = table_->headings()[column];
    const bool is_barred = targets_.contains(column) || ignored.contains(column);
    if (is_barred && chosen.contains(column))
      named->reject("names {}, which is also a target or ignored; remove it", quote(name));
    if (is_barred || (named && !chosen.contains(column))) continue;
    const std::string why = named ? "" : why_useless(column, training_rows);
    if (!why.empty()) {
      left_out.push_back(fmt::format(
          "{} ({})", name.empty() ? fmt::format("column {}", column + 1) : quote(name), why));
      continue;
    }
    ColumnCoding& input = all.emplace_back(coding_of(*table_, column));
    if (is_numeric(column)) continue;
    input.labels = labels_in(column, training_rows);
    if (input.labels.size() > max_labels) {
      throw InputError("{}: {} has {} different labels, and the limit is {}; leave it out",
                       table_->name(), quote(name), input.labels.size(), max_labels);
    }
    warn_of_spellings(column);
  }
  const std::string notice = fmt::format(
      "{}: these columns are no inputs: {}; to choose otherwise, set inputs or ignore in [data]",
      table_->name(), fmt::join(left_out, ", "));
  if (all.empty() && left_out.empty())
    throw InputError("{}: no column is left to predict from; add one", table_->name());
  if (all.empty()) throw InputError("{}", notice);
  if (!left_out.empty()) warnings_->push_back(notice);
  return all;
}

}  // namespace viaduct::network
