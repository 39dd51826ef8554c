// Reading a table whose headings are the user's own.
#include "apps/network/text_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <cmath>
#include <set>

#include "base/names.hpp"
#include "formats/number.hpp"
#include "formats/table_reader.hpp"

namespace viaduct::network {
namespace {

constexpr TableLimits text_table_limits{.mebibytes = 512, .row_bytes = 1 << 20};

/// "12.5 %" is taken as 12.5.
std::string_view without_percent(std::string_view cell) {
  return cell.ends_with('%') ? cell.substr(0, cell.size() - 1) : cell;
}

/// A column of the likes of "12 kN" or "28m" is refused as numbers, and so never passes for labels.
bool is_number_with_unit(std::string_view cell) {
  const std::size_t end =
      cell.find_first_not_of("0123456789.,'+-eE ", cell.find_first_of("0123456789"));
  return end != std::string_view::npos && !cell.ends_with("1st") &&
         is_number(cell.substr(0, end)) && parse_unit(cell.substr(end));
}

std::string_view without_brackets(std::string_view cell) {
  const auto [before, inside] = split_brackets(cell);
  return before.empty() ? inside : cell;
}

/// One that is known, or any in square brackets.
bool is_written_unit(std::string_view cell) {
  return (cell.starts_with('[') && cell.ends_with(']')) || parse_unit(without_brackets(cell));
}

[[noreturn]] void refuse_missing_column(std::string_view place, const std::string& wanted,
                                        const std::vector<std::string>& headings,
                                        TextTable::Names source) {
  constexpr std::size_t max_listed = 40;
  if (source != TextTable::Names::of_case) {
    throw InputError(
        "{}: no column is named {}, which the model needs; add that column, or give its heading to "
        "the one that holds it, with any other unit after it in brackets",
        place, quote(wanted));
  }
  std::vector<std::string_view> names(headings.begin(), headings.end());
  std::erase(names, "");
  if (!nearest_name(wanted, names)) names.resize(std::min(names.size(), max_listed));
  throw InputError("{}: no column is named {}; {}", place, quote(wanted),
                   printable(suggestion(wanted, names)));
}

/// Only for a message: the first of the widest rows near the top.
Row likely_header(const TableFile& file) {
  constexpr int rows_tried = 20;
  Row widest{1, {}};
  const TablePage page = pages_of(file, text_table_limits).front();
  for (const char separator : page.sheet ? "\t" : std::string_view(",;\t|")) {
    const RowStream next = page.rows(separator);
    std::optional<Row> row;
    for (int i = 0; i < rows_tried && (row = next()); ++i) {
      if (row->cells.size() > widest.cells.size() && std::ranges::none_of(row->cells, is_number))
        widest = *row;
    }
  }
  return widest;
}

std::unique_ptr<TableReader> open_text_table(const TableFile& file,
                                             std::span<const std::string> known,
                                             TextTable::Names names) {
  const bool are_keys = names == TextTable::Names::keys;
  TableSchema schema{.limits = text_table_limits};
  std::map<std::string, int> alike;
  for (const std::string& name : known) ++alike[folded(name)];
  for (const std::string& name : known) {
    if (alike[folded(name)] == 1 && !folded(name).empty())
      schema.columns.push_back(
          {name, {}, are_keys ? Column::Holds::quantity : Column::Holds::text});
  }
  try {
    return std::make_unique<TableReader>(file, schema);
  } catch (const InputError&) {
    const Row header = likely_header(file);
    const HeadingIndex index(schema.columns);
    const auto is_known = [&](const std::string& cell) { return index.find(cell).has_value(); };
    if (header.cells.empty() || std::ranges::any_of(header.cells, is_known)) throw;
    refuse_missing_column(fmt::format("{}:{}", file.path.string(), header.line), known.front(),
                          header.cells, names);
  }
}

}  // namespace

TextTable::TextTable(const TableFile& file, std::span<const std::string> known, Names names)
    : names_(names) {
  const bool are_keys = names == Names::keys;
  const std::unique_ptr<TableReader> reader = open_text_table(file, known, names);
  const TableLayout& layout = reader->layout();
  name_ = layout.page.name;
  header_line_ = layout.header_line;
  separator_ = layout.separator;
  is_sheet_ = layout.page.sheet.has_value();
  for (const std::string& heading : layout.header) {
    const std::string own = printable(boost::replace_all_copy(heading, "\n", " "));
    if (!own.empty() && std::ranges::count(headings_, own) > 0)
      throw InputError("{}: two columns are named {}; rename one", reader->place(), quote(own));
    headings_.push_back(own);
  }
  for (const std::string& name : known) {
    if (const auto column = reader->column(name)) known_[name] = *column;
  }
  cells_.resize(headings_.size());
  while (reader->next()) {
    const std::string place = reader->place();
    lines_.push_back(std::stol(place.substr(place.rfind(':') + 1)));
    for (std::size_t i = 0; i < cells_.size(); ++i) {
      const std::string& cell = cells_[i].emplace_back(reader->text(i));
      const auto mark = proven_mark(without_percent(cell));
      if (mark && marks_[i].find(*mark) == std::string::npos) marks_[i] += *mark;
      if (are_keys && layout.known[i]) converted_[i].push_back(reader->number(i));
    }
  }
  units_.resize(headings_.size());
  if (!are_keys) read_units(layout);
  if (rows() == 0) throw InputError("{}:{}: no rows follow this header", name_, header_line_);
}

void TextTable::read_units(const TableLayout& layout) {
  for (std::size_t i = 0; i < units_.size(); ++i)
    units_[i] = {std::string(split_brackets(headings_[i]).second), header_line_};
  for (const auto& [name, i] : known_) {  // "span_m in ft" needs no brackets
    if (units_[i].text.empty() && folded(name) != folded(headings_[i]))
      units_[i].text = layout.known[i]->unit;
  }
  if (starts_with_units()) take_row_of_units();
  for (std::size_t i = 0; i < units_.size(); ++i) {
    const auto percent = std::ranges::find_if(
        cells_[i], [](const std::string& cell) { return cell.ends_with('%'); });
    if (percent != cells_[i].end()) units_[i] = {"%", lines_[percent - cells_[i].begin()]};
  }
}

/// Such a row has a unit above numbers, and neither a number nor a label of the other rows.
bool TextTable::starts_with_units() const {
  bool has_unit = false;
  for (std::size_t i = 0; i < cells_.size() && rows() > 1; ++i) {
    const std::string_view cell = value(i, 0);
    if (cell.empty()) continue;
    if (is_number(without_percent(cell)) || std::ranges::count(cells_[i], cell) > 1) return false;
    has_unit = has_unit || (is_written_unit(cell) && holds_numbers(i, 1));
  }
  return has_unit;
}

// A heading that is merged downwards stands in that row too.
void TextTable::take_row_of_units() {
  for (std::size_t i = 0; i < cells_.size(); ++i) {
    const std::string unit(without_brackets(value(i, 0)));
    if (unit.empty() || value(i, 0) == headings_[i]) continue;
    const auto above = parse_unit(units_[i].text);
    const auto below = parse_unit(unit);
    units_[i] = {unit, lines_[0]};
    if (above && below && std::abs(conversion(*above, *below).value_or(0) - 1) > 1e-9)
      refuse_unit(i);
  }
  lines_.erase(lines_.begin());
  for (std::vector<std::string>& column : cells_) column.erase(column.begin());
}

void TextTable::refuse_unit(std::size_t column) const {
  throw InputError("{}: the unit {} is not that of its heading, {}; correct one of them",
                   place_of_unit(column), quote(unit(column)), quote(headings_[column]));
}

std::string TextTable::place_of_unit(std::size_t column) const {
  return fmt::format("{}:{}", name_, units_[column].line);
}

std::string TextTable::place(std::size_t row) const {
  return fmt::format("{}:{}", name_, lines_[row]);
}

std::optional<std::size_t> TextTable::find(const std::string& heading) const {
  const auto exact = std::ranges::find(headings_, heading);
  if (exact != headings_.end()) return exact - headings_.begin();
  if (known_.contains(heading)) return known_.at(heading);
  const std::string plain = folded(heading);
  if (plain.empty() || std::ranges::count(headings_, plain, folded) != 1) return std::nullopt;
  return std::ranges::find(headings_, plain, folded) - headings_.begin();
}

std::size_t TextTable::column(const std::string& heading) const {
  if (const auto found = find(heading)) return *found;
  refuse_missing_column(fmt::format("{}:{}", name_, header_line_), heading, headings_, names_);
}

std::string_view TextTable::value(std::size_t column, std::size_t row) const {
  constexpr std::array<std::string_view, 7> no_values{"NA",  "N/A",  "#N/A", "n.a.",
                                                      "NaN", "null", "?"};
  const std::string_view cell = cells_[column][row];
  const auto is_it = [&](std::string_view word) {
    return word.size() == cell.size() && boost::iequals(word, cell);
  };
  return std::ranges::any_of(no_values, is_it) ? std::string_view() : cell;
}

bool TextTable::holds_numbers(std::size_t column, std::size_t first_row) const {
  std::int64_t lead = 0;
  for (std::size_t row = first_row; row < rows(); ++row) {
    if (const std::string_view cell = value(column, row); !cell.empty())
      lead += is_number(without_percent(cell)) || is_number_with_unit(cell) ? 1 : -1;
  }
  return lead > 0;
}

/// For the likes of "1.234": the mark that the column proves, or else the one that the table does.
std::optional<char> TextTable::decimal_mark(std::size_t column) const {
  std::set<char> proven;
  for (const auto& [other, marks] : marks_) {
    if (other == column || !marks_.contains(column)) proven.insert(marks.begin(), marks.end());
  }
  if (proven.size() == 1) return *proven.begin();
  return proven.empty() && (separator_ == ',' || is_sheet_) ? std::optional('.') : std::nullopt;
}

std::vector<double> TextTable::numbers(std::size_t column, std::string_view remedy) const {
  if (converted_.contains(column)) return converted_.at(column);
  const std::optional<char> mark = decimal_mark(column);
  std::vector<double> all(rows(), NAN);
  for (std::size_t row = 0; row < rows(); ++row) {
    if (value(column, row).empty()) continue;
    const std::string_view cell = without_percent(value(column, row));
    const auto with_point = parse_number(cell, '.');
    const auto with_comma = parse_number(cell, ',');
    if (!with_point && !with_comma) {
      throw InputError("{}: {} is {}, which is not a number; {}{}", place(row),
                       quote(headings_[column]), quote(value(column, row)), remedy,
                       row == 0 && !is_number_with_unit(cell)
                           ? ". If it is a unit, put it in square brackets"
                           : "");
    }
    if (with_point && with_comma && *with_point != *with_comma && !mark) {
      throw InputError(
          "{}: {} is {}, which may mean {} or {}; write it with no thousands separator, or with a "
          "fourth decimal",
          place(row), quote(headings_[column]), quote(cell), *with_point, *with_comma);
    }
    all[row] = with_comma && (!with_point || mark == ',') ? *with_comma : *with_point;
  }
  return all;
}

std::string label_key(std::string_view label) {
  if (const auto mark = is_number(label) ? proven_mark(label).value_or('.') : '\0')
    return fmt::format("{}", parse_number(label, mark).value_or(0));
  return boost::to_lower_copy(std::string(label));
}

}  // namespace viaduct::network
