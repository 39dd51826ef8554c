// A table of numbers under named columns, however a spreadsheet or a person saved it.
#include "formats/table_reader.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cmath>

#include <fmt/format.h>
#include "base/names.hpp"
#include "formats/number.hpp"
#include "formats/summary_row.hpp"

namespace viaduct {
namespace {

/// A cell's numbers, as in "22+30+22 m".
struct Quantities {
  std::vector<std::string_view> numbers;
  std::string_view unit;
};

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

/// A cell such as "n/a" or "#DIV/0!" stays whole.
Quantities quantities_in(std::string_view cell) {
  Quantities found;
  std::size_t start = 0;
  std::size_t at =
      cell.find_first_of("0123456789") <= std::string_view("−").size() ? 1 : cell.size();
  for (; at < cell.size(); ++at) {
    const std::string_view rest = cell.substr(at);
    const bool is_exponent = rest.find_first_of("eE") == 0 && rest.size() > 1 &&
                             (is_digit(rest[1]) || rest[1] == '+' || rest[1] == '-');
    if (is_exponent) {
      ++at;
    } else if (rest[0] == '+' || rest[0] == '/') {
      found.numbers.push_back(cell.substr(start, at - start));
      start = at + 1;
    } else if (std::isalpha(static_cast<unsigned char>(rest[0])) != 0 || rest[0] == '%' ||
               rest.starts_with("°")) {
      break;
    }
  }
  found.numbers.push_back(cell.substr(start, at - start));
  found.unit = cell.substr(at);
  if (!found.unit.empty() && !is_number(found.numbers.back())) return {{cell}, {}};
  return found;
}

void check_quotes(const Row& row, const TableLayout& layout) {
  const auto runs_on = [](const std::string& cell) {
    return cell.find_first_of("\r\n") != std::string::npos;
  };
  if (!row.has_stray_quote || (has_comment_mark(row) && std::ranges::none_of(row.cells, runs_on)))
    return;
  throw InputError("{}: a cell starts with a quote, but does not end with it; remove the quote",
                   layout.place(row.line));
}

/// A reader that asks only for texts may meet such a word as a label, and so must judge for itself.
void refuse_summary(const Row& row, const TableLayout& layout, const HeadingIndex& index) {
  const auto first = std::ranges::find_if_not(row.cells, &std::string::empty);
  if (first == row.cells.end() || !is_summary_word(*first)) return;
  const auto is_text = [](const Column& column) { return column.holds == Column::Holds::text; };
  if (!std::ranges::all_of(index.columns(), is_text))
    refuse_summary_row(layout.place(row.line), *first);
}

std::string_view why_no_number(std::string_view cell) {
  if (cell.starts_with('='))
    return "a formula with no stored value; open the workbook in a spreadsheet, recalculate it, "
           "and save it";
  if (cell.size() >= 10 && cell[4] == '-' && cell[7] == '-')
    return "a date and not a number; give the cell a number's format, and type it again";
  return "not a number; write the number alone, or with its unit";
}

}  // namespace

TableReader::TableReader(const TableFile& file, const TableSchema& schema)
    : index_(schema.columns),
      layout_(find_layout(file, schema, index_)),
      row_{layout_.header_line, {}},
      rows_(data_rows()),
      scales_(layout_.header.size()) {
  for (std::size_t column = 0; column < scales_.size(); ++column) {
    if (!layout_.known[column]) continue;
    columns_[key_of(column).key] = column;
    const std::string& unit = layout_.known[column]->unit;
    if (key_of(column).holds != Column::Holds::quantity) {
      scales_[column].emplace();
    } else if (!unit.empty() || key_of(column).unit().empty()) {
      scales_[column] = {unit, unit.empty() ? 1 : factor_of(column, unit)};
    }
  }
}

std::optional<std::size_t> TableReader::column(std::string_view key) const {
  const auto found = columns_.find(key);
  if (found == columns_.end() || !layout_.known[found->second]) return std::nullopt;
  return found->second;
}

std::size_t TableReader::required_column(std::string_view key, std::string_view need) const {
  if (const auto found = column(key)) return *found;
  std::vector<std::string> unknown;
  for (const std::size_t other : ignored()) {
    if (!heading(other).empty() && unknown.size() < 8) unknown.push_back(quote(heading(other)));
  }
  throw InputError(
      "{}: the column {} is missing; {}{}{}", layout_.place(layout_.header_line), key, need,
      unknown.empty() ? "" : ". These headings are not known: ", fmt::join(unknown, ", "));
}

std::vector<std::size_t> TableReader::ignored() const {
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < layout_.known.size(); ++column) {
    if (!layout_.known[column]) columns.push_back(column);
  }
  return columns;
}

// A long table has its header on each page, and a merged one stands in the row below too.
bool TableReader::repeats_header(const Row& row) const {
  std::size_t repeated = 0;
  for (std::size_t i = 0; i < std::min(row.cells.size(), layout_.known.size()); ++i) {
    if (!layout_.known[i] || row.cells[i].empty()) continue;
    if (row.cells[i] != heading(i)) return false;
    ++repeated;
  }
  return repeated > 1 || row.cells == layout_.header;
}

// A name may start with the mark of a comment, as "# 12 Mill race" does. Its row has numbers.
bool TableReader::is_remark(const Row& row) const {
  if (row.is_title || is_ruled(row) || repeats_header(row)) return true;
  const bool starts_with_text = !layout_.known[0] || key_of(0).holds == Column::Holds::text;
  const bool is_marked = has_comment_mark(row);
  if (is_marked ? !starts_with_text || layout_.separator == ' ' : !layout_.page.sheet)
    return is_marked;
  for (std::size_t i = 0; i < std::min(row.cells.size(), layout_.known.size()); ++i) {
    if (!layout_.known[i] || row.cells[i].empty()) continue;
    if (!is_marked || (key_of(i).holds != Column::Holds::text &&
                       is_number(quantities_in(row.cells[i]).numbers[0])))
      return false;
  }
  return true;
}

RowStream TableReader::data_rows() const {
  return [this, next = layout_.page.rows(layout_.separator), count = 0L]() mutable {
    std::optional<Row> row;
    while ((row = next())) {
      if (row->line < layout_.first_line) continue;
      check_quotes(*row, layout_);
      if (!is_remark(*row)) break;
    }
    if (!row || !layout_.is_numbered) return row;
    if (row->cells.front() != std::to_string(++count)) {
      throw InputError(
          "{}: the rows above start with their numbers, and this one does not; name every column",
          layout_.place(row->line));
    }
    row->cells.erase(row->cells.begin());
    return row;
  };
}

void TableReader::refuse_label() {
  for (std::size_t i = 0; i < layout_.known.size(); ++i) {
    if (!layout_.known[i] || key_of(i).holds != Column::Holds::serial || text(i).empty()) continue;
    const bool has_digit = std::ranges::any_of(text(i), is_digit);
    if (std::exchange(was_numbered_, has_digit) && !has_digit) {
      throw InputError(
          "{}: {} is {}, where the rows above have numbers; remove a row that sums up the others, "
          "or number it",
          place(), quote(heading(i)), quote(text(i)));
    }
  }
}

bool TableReader::next() {
  std::optional<Row> row = rows_();
  if (!row) return false;
  row_ = std::move(*row);
  refuse_summary(row_, layout_, index_);
  refuse_label();
  const std::size_t width = layout_.header.size();
  if (row_.cells.size() > width && !layout_.page.sheet) {
    throw InputError(
        "{}: this row has {} cells and the header has {}; {}", place(), row_.cells.size(), width,
        layout_.separator == ',' ? "with decimal commas, separate the cells by semicolons"
                                 : "name every column");
  }
  for (std::size_t i = 0; i < row_.cells.size(); ++i) {
    if (!row_.cells[i].empty() && (i >= width || heading(i).empty())) unheaded_.insert(i);
  }
  return true;
}

std::string_view TableReader::text(std::size_t column) const {
  return column < row_.cells.size() && !is_dash(row_.cells[column]) ? row_.cells[column]
                                                                    : std::string_view();
}

bool TableReader::holds_number(std::size_t column) const {
  const auto [numbers, unit] = quantities_in(text(column));
  return is_number(numbers.front()) && (unit.empty() || parse_unit(unit));
}

bool TableReader::has_unit_like(std::size_t column, std::string_view unit) const {
  const Unit wanted = parse_unit(unit).value_or(Unit());
  const auto is_like = [&](std::string_view written) {
    const auto own = written.empty() || is_dash(written) || is_number(written)
                         ? std::nullopt
                         : parse_unit(written);
    return own && conversion(*own, wanted);
  };
  const auto [name, bracketed] = split_brackets(heading(column));
  const std::size_t last_gap = name.find_last_of(" _");
  const bool ends_in_unit =
      last_gap != std::string_view::npos && folded(name.substr(last_gap)) != "n";  // a number
  const auto [numbers, in_cell] = quantities_in(text(column));
  return is_like(in_cell) || is_like(bracketed) ||
         (column < layout_.row_of_units.size() && is_like(layout_.row_of_units[column])) ||
         (ends_in_unit && is_like(name.substr(last_gap + 1)));
}

double TableReader::number(std::size_t column) {
  const std::string_view cell = text(column);
  if (is_number(cell)) return converted(written_number(cell, column, row_), column_factor(column));
  const std::vector<double> values = numbers(column);
  return values.size() == 1 ? values.front() : written_number(cell, column, row_);
}

std::vector<double> TableReader::numbers(std::size_t column) {
  if (text(column).empty())
    throw InputError("{}: {} is empty; fill it in, or remove the row", place(),
                     quote(heading(column)));
  const auto [parts, unit] = quantities_in(text(column));
  if (!unit.empty() && !parse_unit(unit)) written_number(text(column), column, row_);
  std::vector<double> values;
  values.reserve(parts.size());
  for (const std::string_view part : parts) {
    const double value = written_number(part, column, row_);
    values.push_back(
        converted(value, unit.empty() ? column_factor(column) : factor_of(column, unit)));
  }
  return values;
}

double TableReader::factor_of(std::size_t column, std::string_view unit) const {
  const std::string wanted = key_of(column).unit();
  const auto given = parse_unit(unit);
  if (const auto factor =
          given ? conversion(*given, parse_unit(wanted).value_or(Unit())) : std::nullopt)
    return *factor;
  const bool is_in_cell = !text(column).empty();
  throw InputError(
      "{}: {} {} the unit {}, which {}; write it in {}", place(), quote(heading(column)),
      is_in_cell ? fmt::format("is {}, with", quote(text(column))) : "has", quote(unit),
      given ? "measures something else" : "is unknown",
      wanted.empty() ? "plain numbers, with no unit"
                     : boost::replace_all_copy(wanted, "_per_", "/") + " or a multiple of that");
}

double TableReader::column_factor(std::size_t column) {
  std::optional<Scale>& scale = scales_[column];
  if (scale) return scale->factor;
  double largest = 0;
  for (const RowStream rows = data_rows(); const auto row = rows();) {
    if (column >= row->cells.size()) continue;
    const auto [parts, unit] = quantities_in(row->cells[column]);
    for (const std::string_view part : parts) {
      if (unit.empty() && is_number(part))
        largest = std::max(largest, std::abs(written_number(part, column, *row)));
    }
  }
  const auto unit = evident_unit(key_of(column).unit(), largest);
  if (!unit) {
    throw InputError(
        "{}: {} has no unit, and its values do not show one; {}, or name it {}",
        layout_.place(layout_.header_line), quote(heading(column)),
        layout_.has_own_header ? "add the unit in brackets" : "add a header with the unit",
        key_of(column).key);
  }
  for (const std::string& named : layout_.title_units) {
    const auto factor = conversion(parse_unit(named).value_or(Unit()), *parse_unit(*unit));
    if (!factor) continue;
    throw InputError("{}: {} has no unit, and the title speaks of {}; add the unit in brackets",
                     layout_.place(layout_.header_line), quote(heading(column)), named);
  }
  return scale.emplace(Scale{std::string(*unit), factor_of(column, *unit), true}).factor;
}

double TableReader::written_number(std::string_view text, std::size_t column, const Row& row) {
  const auto with_point = parse_number(text, '.');
  if (with_point && column < row.is_stored.size() && row.is_stored[column]) return *with_point;
  const auto with_comma = parse_number(text, ',');
  if (!with_point && !with_comma) {
    throw InputError("{}: {} is {}, which is {}", layout_.place(row.line), quote(heading(column)),
                     quote(row.cells[column]), why_no_number(row.cells[column]));
  }
  if (!with_point || !with_comma || *with_point == *with_comma)
    return with_point ? *with_point : *with_comma;
  // Only the likes of "1.234" and "1,234" come here.
  const std::pair doubt{column, text[text.find_first_of(".,")]};
  if (!decimal_marks_.contains(doubt))
    decimal_marks_[doubt] = find_decimal_mark(column, doubt.second);
  const auto mark =
      decimal_marks_[doubt] == '\0' ? usual_decimal_mark(text) : decimal_marks_[doubt];
  if (mark) return *mark == '.' ? *with_point : *with_comma;
  throw InputError(
      "{}: {} is {}, which may mean {} or {}; write it with no thousands separator, or with a "
      "fourth decimal",
      layout_.place(row.line), quote(heading(column)), quote(text), *with_point, *with_comma);
}

// A sign means what it provably means elsewhere in its column, or else elsewhere in a file that
// keeps to one decimal mark. The null character says that no number of the file has a say.
std::optional<char> TableReader::find_decimal_mark(std::size_t column, char sign) const {
  std::set<char> in_column;
  char in_file = '\0';
  bool is_proven = false;
  bool other_is_decimal = false;
  for (const RowStream rows = data_rows(); const auto row = rows();) {
    for (std::size_t i = 0; i < row->cells.size(); ++i) {
      const std::string_view cell = quantities_in(row->cells[i]).numbers.front();
      const auto mark =
          i < row->is_stored.size() && row->is_stored[i] ? std::nullopt : proven_mark(cell);
      if (!mark) continue;
      if (i == column) in_column.insert(*mark);
      if (cell.find(sign) == std::string_view::npos) {
        other_is_decimal = true;
      } else {
        in_file = *mark;
        is_proven = is_proven || i == column;
      }
    }
  }
  if (is_proven) return in_column.size() == 1 ? std::optional(*in_column.begin()) : std::nullopt;
  if (!other_is_decimal) return in_file;
  // Between commas, a cell with one is quoted, as only a program does it.
  return sign == ',' && layout_.separator == ',' && in_file != ',' ? std::optional('.')
                                                                   : std::nullopt;
}

// Commas between the cells go with decimal points, and semicolons with decimal commas. That is too
// little to go by for "12.000", which is how round thousands look.
std::optional<char> TableReader::usual_decimal_mark(std::string_view text) const {
  const char sign = text[text.find_first_of(".,")];
  const bool fits = layout_.header.size() > 1 && layout_.separator == (sign == '.' ? ',' : ';');
  return fits && !text.ends_with("00") ? std::optional(sign) : std::nullopt;
}

std::string TableReader::description() const {
  constexpr std::size_t max_shown = 24;
  std::vector<std::string> parts;
  std::size_t more = 0;
  for (std::size_t column = 0; column < scales_.size(); ++column) {
    if (!layout_.known[column]) continue;
    const std::string& key = key_of(column).key;
    const Scale scale = scales_[column].value_or(Scale());
    if (heading(column) == key && scale.factor == 1 && parts.size() >= max_shown) {
      ++more;
      continue;
    }
    std::string& part = parts.emplace_back(
        heading(column) == key ? key : fmt::format("{} is {}", quote(heading(column)), key));
    if (scale.factor != 1 || scale.is_judged) {
      part += fmt::format(", from {}{}", scale.unit == "-" ? "a ratio" : printable(scale.unit),
                          scale.is_judged ? " by its values" : "");
    }
  }
  if (more > 0) parts.push_back(fmt::format("and {} more", more));
  return fmt::format("{}: {}", layout_.page.name, fmt::join(parts, "; "));
}

std::vector<std::string> TableReader::warnings() const {
  std::vector<std::string> names;
  for (const std::size_t column : ignored()) {
    if (!heading(column).empty()) names.push_back(quote(heading(column)));
  }
  for (const std::size_t column : unheaded_)
    names.push_back(fmt::format("column {}, which has no heading", column + 1));
  std::vector<std::string> all;
  const std::string& name = layout_.page.name;
  if (!names.empty())
    all.push_back(fmt::format("{}: these columns were ignored: {}", name, fmt::join(names, ", ")));
  for (const std::string& sheet : layout_.other_sheets) {
    all.push_back(fmt::format(
        "{}: the sheet {} has such a table too, and was not read; run it with sheet = {}", name,
        quote(sheet), quote(sheet)));
  }
  return all;
}

}  // namespace viaduct
