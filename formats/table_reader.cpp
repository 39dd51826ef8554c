// A table of numbers under named columns, however a spreadsheet or a person saved it.
#include "formats/table_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/names.hpp"
#include "formats/number.hpp"

namespace viaduct {
namespace {

constexpr int most_rows_above_header = 100;
constexpr std::size_t most_names_shown = 16;

/// The blank after the mark tells a comment from a spreadsheet's "#DIV/0!".
bool is_comment(const Row& row) {
  const std::string_view word =
      std::string_view(row.cells.front()).substr(0, row.cells.front().find(' '));
  return word == "#" || word == "%";
}

}  // namespace

TableReader::TableReader(std::filesystem::path path, std::span<const std::string_view> known)
    : path_(std::move(path)) {
  std::set<std::string> names;
  for (const std::string_view name : known) names.insert(folded(name));
  const auto is_known = [&](const std::string& cell) { return names.contains(folded(cell)); };
  std::ptrdiff_t best = 0;
  for (const char separator : {',', ';', '\t', '|', ' '}) {
    RowReader rows(path_, separator);
    for (int i = 0; i <= most_rows_above_header; ++i) {
      const auto row = rows.next();
      if (!row) break;
      // A title may mention the columns, so blanks count as separators only if nothing else does.
      const auto score = std::ranges::count_if(row->cells, is_known);
      if (score <= best || (separator == ' ' && best > 0 && row->line != header_.line)) continue;
      best = score;
      header_ = *row;
      separator_ = separator;
    }
  }
  if (best == 0) {
    throw InputError("{}:1: no header row found; add one that names the columns, from: {}",
                     path_.string(),
                     fmt::join(known.first(std::min(known.size(), most_names_shown)), ", "));
  }
  if (separator_ == ' ' && header_.cells.front() == "#") header_.cells.erase(header_.cells.begin());
  // A lone column has no separator, so its commas are its numbers' own.
  if (header_.cells.size() == 1) separator_ = ';';
  row_ = header_;
  std::set<std::string> seen;
  for (const std::string& name : header_.cells) {
    if (is_known(name) && !seen.insert(folded(name)).second) {
      throw InputError("{}: the column {} appears twice; remove one", place(),
                       known[*find_name(name, known)]);
    }
  }
  refuse_earlier_table(is_known);
  rows_ = rows_after_header();
}

void TableReader::refuse_earlier_table(
    const std::function<bool(const std::string&)>& is_known) const {
  const auto is_number = [](const std::string& cell) {
    return parse_number(cell, '.') || parse_number(cell, ',');
  };
  RowReader rows(path_, separator_);
  for (std::optional<Row> last, row; (row = rows.next()) && row->line < header_.line; last = row) {
    if (last && std::ranges::count_if(last->cells, is_known) > 1 && !is_comment(*last) &&
        std::ranges::count_if(row->cells, is_number) > 1) {
      throw InputError("{}: this is a second header, after that of line {}; join the two tables",
                       place(), last->line);
    }
  }
}

std::optional<std::size_t> TableReader::column(std::string_view name) const {
  const std::vector<std::string_view> names(header_.cells.begin(), header_.cells.end());
  return find_name(name, names);
}

std::size_t TableReader::required_column(std::string_view name, std::string_view need) const {
  if (const auto found = column(name)) return *found;
  throw InputError("{}: the column {} is missing; {}", place(), name, need);
}

void TableReader::check_quotes(const Row& row) const {
  const auto runs_on = [](const std::string& cell) {
    return cell.find_first_of("\r\n") != std::string::npos;
  };
  if (!row.has_stray_quote || (is_comment(row) && std::ranges::none_of(row.cells, runs_on))) return;
  throw InputError("{}:{}: a cell starts with a quote, but does not end with it; remove the quote",
                   path_.string(), row.line);
}

bool TableReader::next() {
  std::optional<Row> row;
  do {
    row = rows_->next();
    if (row) check_quotes(*row);
  } while (row && (is_comment(*row) || row->cells == header_.cells));
  if (!row) return false;
  row_ = std::move(*row);
  if (row_.cells.size() > header_.cells.size()) {
    throw InputError("{}: this row has {} cells and the header has {}; {}", place(),
                     row_.cells.size(), header_.cells.size(),
                     separator_ == ',' ? "with decimal commas, separate the cells by semicolons"
                                       : "name every column");
  }
  return true;
}

std::string_view TableReader::text(std::size_t column) const {
  return column < row_.cells.size() ? row_.cells[column] : std::string_view();
}

double TableReader::number(std::size_t column) { return number_in(text(column), column); }

std::vector<double> TableReader::numbers(std::size_t column) {
  const std::string_view cell = text(column);
  std::vector<double> values;
  std::size_t start = 0;
  const bool is_list = cell.find_first_of("0123456789") <= 1;  // unlike "n/a" or "#DIV/0!"
  for (std::size_t i = 1; is_list && i < cell.size(); ++i) {
    const bool in_exponent = cell[i - 1] == 'e' || cell[i - 1] == 'E';
    if (cell[i] != '/' && (cell[i] != '+' || in_exponent)) continue;
    values.push_back(number_in(cell.substr(start, i - start), column));
    start = i + 1;
  }
  values.push_back(number_in(cell.substr(start), column));
  return values;
}

double TableReader::number_in(std::string_view cell, std::size_t column) {
  const std::string& name = header_.cells[column];
  if (cell.empty()) {
    throw InputError("{}: {} is empty; fill it in, or remove the row", place(), quote(name));
  }
  const auto with_point = parse_number(cell, '.');
  const auto with_comma = parse_number(cell, ',');
  if (!with_point && !with_comma) {
    throw InputError("{}: {} is {}, which is not a number; write the number alone", place(),
                     quote(name), quote(cell));
  }
  if (!with_point || !with_comma || *with_point == *with_comma) {
    return with_point ? *with_point : *with_comma;
  }
  // Only the likes of "1.234" and "1,234" come here.
  const std::pair doubt{column, cell[cell.find_first_of(".,")]};
  if (!decimal_marks_.contains(doubt)) {
    decimal_marks_[doubt] = find_decimal_mark(column, doubt.second);
  }
  if (const auto mark = decimal_marks_[doubt]) return *mark == '.' ? *with_point : *with_comma;
  throw InputError(
      "{}: {} is {}, which may mean {} or {}; write it with no thousands separator, or with a "
      "fourth decimal",
      place(), quote(name), quote(cell), *with_point, *with_comma);
}

bool TableReader::holds_number(std::size_t column) const {
  return parse_number(text(column), '.') || parse_number(text(column), ',');
}

std::string TableReader::place() const { return fmt::format("{}:{}", path_.string(), row_.line); }

std::unique_ptr<RowReader> TableReader::rows_after_header() const {
  auto rows = std::make_unique<RowReader>(path_, separator_);
  for (auto row = rows->next(); row && row->line < header_.line;) row = rows->next();
  return rows;
}

// A sign means what it provably means elsewhere in its column, or else elsewhere in a file
// that keeps to one decimal mark.
// That it groups thousands is never assumed: a slip would be a factor of 1,000.
std::optional<char> TableReader::find_decimal_mark(std::size_t column, char sign) const {
  std::optional<char> in_file;
  bool other_is_decimal = false;
  const auto rows = rows_after_header();
  while (const auto row = rows->next()) {
    for (std::size_t i = 0; i < row->cells.size(); ++i) {
      const auto mark = proven_mark(row->cells[i]);
      if (mark && row->cells[i].find(sign) == std::string::npos) {
        other_is_decimal = true;
      } else if (mark) {
        if (i == column) return mark;
        in_file = mark;
      }
    }
  }
  if (in_file && !other_is_decimal) return in_file;
  // Semicolons are what a decimal-comma locale writes.
  const char usual = separator_ == ';' && header_.cells.size() > 1 ? ',' : '.';
  return sign == usual && !other_is_decimal ? std::optional(sign) : std::nullopt;
}

}  // namespace viaduct
