// Finding a logger's separator, its first row of readings, its header and its column of times.
#include "formats/records/record_layout.hpp"

#include <algorithm>

#include "base/names.hpp"
#include "formats/number.hpp"
#include "formats/records/channel_names.hpp"
#include "formats/records/clock.hpp"
#include "formats/records/preamble.hpp"
#include "formats/table_layout.hpp"

namespace viaduct::logger {
namespace {

using Rows = std::span<const Row>;

enum class CellKind { missing, number, clock, date, text };

CellKind kind_of(std::string_view cell) {
  if (is_number(cell)) return CellKind::number;
  if (is_missing(cell)) return CellKind::missing;
  const auto time = parse_clock(cell);
  if (!time) return CellKind::text;
  return time->seconds ? CellKind::clock : CellKind::date;
}

std::string_view cell_at(const Row& row, std::size_t column) {
  return column < row.cells.size() ? row.cells[column] : std::string_view();
}

std::vector<Row> first_rows(const TablePage& page, char separator) {
  std::vector<Row> rows;
  const RowStream next = page.rows(separator);
  for (std::optional<Row> row; rows.size() < rows_examined && (row = next());) {
    if (!is_ruled(*row)) rows.push_back(std::move(*row));
  }
  return rows;
}

/// Those that are surely below any title.
Rows last_rows(Rows rows) { return rows.last(std::min<std::size_t>((rows.size() + 1) / 2, 40)); }

/// With a wrong separator, a quoted cell may never seem to end.
std::vector<Row> rows_if_parted_by(const TablePage& page, char separator) {
  try {
    return first_rows(page, separator);
  } catch (const InputError&) {
    return {};
  }
}

/// Of the cells in the last rows, the share that hold a value. It is 0 if most rows have one cell.
double share_of_values(Rows rows) {
  double cells = 0;
  double values = 0;
  for (const Row& row : last_rows(rows)) {
    cells += static_cast<double>(row.cells.size());
    for (const std::string& cell : row.cells) values += kind_of(cell) == CellKind::text ? 0 : 1;
  }
  return cells > 1.5 * static_cast<double>(last_rows(rows).size()) ? values / cells : 0;
}

/// Under a lone heading, the two parts of "0,125" are one number.
bool is_one_column_with_commas(Rows rows, std::size_t headings) {
  const auto is_split = [](const Row& row) {
    return row.cells.size() == 1 ||
           (row.cells.size() == 2 && row.cells[0].find_first_of(".:") == std::string::npos &&
            row.cells[1].find('.') == std::string::npos && !row.cells[1].starts_with('-'));
  };
  const auto first =
      std::ranges::find_if(rows, is_number, [](const Row& row) { return row.cells[0]; });
  if (headings == 0 && first != rows.begin()) headings = (first - 1)->cells.size();
  return headings < 2 && std::ranges::all_of(last_rows(rows), is_split);
}

// Commas and blanks also stand within numbers and times, so the other separators come first.
char find_separator(const TablePage& page, std::size_t headings) {
  if (page.sheet) return '\t';
  for (const char separator : {'\t', ';', '|'}) {
    if (share_of_values(rows_if_parted_by(page, separator)) > 0) return separator;
  }
  const std::vector<Row> by_commas = rows_if_parted_by(page, ',');
  const double share = share_of_values(by_commas);
  if (share_of_values(rows_if_parted_by(page, ' ')) > share) return ' ';
  return share > 0 && !is_one_column_with_commas(by_commas, headings) ? ',' : ';';
}

/// What most of each column's cells are, apart from the missing ones.
std::vector<CellKind> column_kinds(Rows rows) {
  std::vector<std::size_t> widths;
  widths.reserve(rows.size());
  for (const Row& row : rows) widths.push_back(row.cells.size());
  std::ranges::sort(widths);
  std::vector<CellKind> kinds(widths[widths.size() / 2]);
  for (std::size_t column = 0; column < kinds.size(); ++column) {
    std::array<int, 5> counts{};
    for (const Row& row : rows)
      ++counts.at(static_cast<std::size_t>(kind_of(cell_at(row, column))));
    counts[0] = 0;
    kinds[column] = static_cast<CellKind>(std::ranges::max_element(counts) - counts.begin());
  }
  return kinds;
}

/// How many of a row's cells are what their columns hold, and how many are something else.
std::pair<std::size_t, std::size_t> fit_of(const Row& row, std::span<const CellKind> kinds) {
  std::size_t fitting = 0;
  std::size_t others = 0;
  for (std::size_t column = 0; column < kinds.size(); ++column) {
    const CellKind kind = kind_of(cell_at(row, column));
    if (kinds[column] == CellKind::text || kind == CellKind::missing) continue;
    const bool fits = kind == kinds[column] ||
                      (kinds[column] == CellKind::missing && kind == CellKind::number) ||
                      (kinds[column] == CellKind::clock && kind == CellKind::date);  // midnight
    ++(fits ? fitting : others);
  }
  return {fitting, others};
}

/// The readings start with eight rows that fit. A stray word among them is refused later.
std::size_t first_reading(Rows rows, std::span<const CellKind> kinds) {
  std::size_t run = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const auto [fitting, others] = fit_of(rows[i], kinds);
    // A row of settings starts with a word, as in "Gain,10,10".
    const bool may_start =
        kind_of(rows[i].cells[0]) != CellKind::text || kinds[0] == CellKind::text ||
        (fitting > 1 && rows[i].cells[0].find_first_of(".,") != std::string::npos);
    const bool is_reading = fitting > 0 && others <= fitting && (run > 0 || may_start);
    if (run > 0 && has_comment_mark(rows[i])) return i - run;
    run = is_reading ? run + 1 : 0;
    if (run == 8 || (run > 0 && i + 1 == rows.size())) return i + 1 - run;
  }
  return rows.size();
}

/// The one that the column's numbers prove, else that of the other columns, else the one it shows.
std::vector<char> decimal_marks(Rows rows, std::size_t width, char separator) {
  std::vector<char> marks(width);
  char shown = separator == ';' ? ',' : '.';
  for (std::size_t column = 0; column < width; ++column) {
    for (auto row = rows.begin(); row != rows.end() && marks[column] == '\0'; ++row) {
      const std::string_view cell = cell_at(*row, column);
      const std::size_t at = cell.find_first_of(".,");
      if (at == std::string_view::npos || !is_number(cell)) continue;
      const bool is_stored = column < row->is_stored.size() && row->is_stored[column];
      marks[column] = is_stored ? '.' : proven_mark(cell).value_or('\0');
      shown = cell[at];
    }
  }
  const auto proven = std::ranges::find_if(marks, [](char mark) { return mark != '\0'; });
  std::ranges::replace(marks, '\0', proven == marks.end() ? shown : char{*proven});
  return marks;
}

/// Whether its numbers never fall, and with `by_one` whether most rise by 1.
bool is_rising(Rows rows, NumberColumn column, bool by_one) {
  std::vector<double> values;
  for (const Row& row : rows) {
    if (const auto value = parse_number(cell_at(row, column.index), column.decimal_mark))
      values.push_back(*value);
  }
  std::size_t steps = 0;
  for (std::size_t i = 1; i < values.size(); ++i) steps += values[i] == values[i - 1] + 1 ? 1 : 0;
  if (by_one) return 2 * steps > values.size();
  return values.size() > 2 &&
         std::ranges::adjacent_find(values, std::greater_equal()) == values.end();
}

/// A builder that gives each column its part: the times, a channel, or none.
class ColumnRoles {
 public:
  ColumnRoles(RecordLayout& layout, Rows readings, std::vector<Channel> columns,
              std::vector<CellKind> kinds)
      : layout_(&layout),
        readings_(readings),
        columns_(std::move(columns)),
        kinds_(std::move(kinds)),
        marks_(decimal_marks(readings, columns_.size(), layout.separator)) {
    kinds_.resize(columns_.size());
    // Text under such a heading is a fault to be named, and not a column of remarks.
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      if (kinds_[i] == CellKind::text &&
          (acceleration_unit(columns_[i].unit) || time_unit(columns_[i].unit)))
        kinds_[i] = CellKind::number;
    }
  }

  void assign() {
    choose_stamps();
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      if (is_about_time(i) || (kinds_[i] == CellKind::missing && columns_[i].name.empty()))
        continue;
      if (kinds_[i] == CellKind::text) {
        layout_->file.passed_over.push_back(columns_[i].heading);
      } else {
        layout_->channels.push_back({i, marks_[i]});
        layout_->file.channels.push_back(columns_[i]);
      }
    }
  }

 private:
  [[nodiscard]] bool is_counter(std::size_t i) const {
    return kinds_[i] == CellKind::number && !names_time(columns_[i]) &&
           (names_counter(columns_[i]) || is_rising(readings_, {i, marks_[i]}, true));
  }

  /// Under a heading that is not known, a first column that only rises is the time.
  [[nodiscard]] bool is_elapsed(std::size_t i) const {
    if (kinds_[i] != CellKind::number) return false;
    return names_time(columns_[i]) ||
           (i == 0 && columns_.size() > 1 && !acceleration_unit(columns_[i].unit) &&
            !is_counter(i) && is_rising(readings_, {i, marks_[i]}, false));
  }

  [[nodiscard]] bool is_about_time(std::size_t i) const {
    return kinds_[i] == CellKind::clock || kinds_[i] == CellKind::date || is_elapsed(i) ||
           is_counter(i);
  }

  /// How often its cell changes from one row to the next.
  [[nodiscard]] std::size_t changes(std::size_t i) const {
    std::size_t count = 0;
    for (std::size_t row = 1; row < readings_.size(); ++row)
      count += cell_at(readings_[row], i) == cell_at(readings_[row - 1], i) ? 0 : 1;
    return count;
  }

  // Of several columns of times, the finest is best, and then one with a known unit.
  void choose_stamps() {
    using enum Stamps::Kind;
    std::tuple<bool, std::size_t, bool> best{};
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      if (kinds_[i] == CellKind::date && !layout_->date) layout_->date = i;
      if (kinds_[i] == CellKind::date || !is_about_time(i)) continue;
      Stamps stamps{counter, columns_[i].heading};
      if (kinds_[i] == CellKind::clock) {
        stamps = {clock, columns_[i].heading, 1};
      } else if (is_elapsed(i)) {
        stamps = elapsed_stamps(columns_[i]);
      }
      const std::tuple rank{stamps.kind != counter, 1 + changes(i), stamps.unit_s.has_value()};
      if (rank <= best) continue;
      best = rank;
      layout_->file.stamps = std::move(stamps);
      layout_->stamps = {i, marks_[i]};
    }
  }

  RecordLayout* layout_;
  Rows readings_;
  std::vector<Channel> columns_;
  std::vector<CellKind> kinds_;
  std::vector<char> marks_;
};

}  // namespace

bool is_missing(std::string_view cell) {
  constexpr std::array<std::string_view, 10> words{"nan",  "na",   "null",    "none", "inf",
                                                   "over", "ovld", "missing", "div0", "value"};
  if (cell.empty() || is_dash(cell) || cell == "--") return true;
  const auto word = find_name(cell, words);
  return word && (words.at(*word) != "value" || cell.starts_with('#'));
}

std::optional<RecordLayout> find_record_layout(const TablePage& page,
                                               const std::vector<std::string>& headings) {
  const char separator = find_separator(page, headings.size());
  const std::vector<Row> rows = first_rows(page, separator);
  if (rows.empty()) return std::nullopt;
  std::vector<CellKind> kinds = column_kinds(last_rows(rows));
  check_size(page.name, 0, kinds.size());
  const std::size_t first = first_reading(rows, kinds);
  if (first == rows.size()) return std::nullopt;

  const Rows readings = Rows(rows).subspan(first);
  const Preamble preamble = read_preamble(Rows(rows).first(first), kinds.size(), separator);
  const long header_line = preamble.header_line.value_or(readings[0].line);
  RecordLayout layout{
      {page.name, fmt::format("{}:{}", page.name, header_line)}, separator, readings[0].line};
  layout.file.rate_hz = preamble.rate_hz;
  layout.file.unit = preamble.unit;

  std::vector<Channel> columns = headings.empty() ? preamble.columns : channels_headed(headings);
  // R gives no heading to the numbers of its rows.
  if (columns.size() + 1 == kinds.size() && headings.empty() && is_rising(readings, {}, true))
    columns.insert(columns.begin(), Channel());
  if (columns.empty()) columns.resize(kinds.size());
  if (columns.size() < kinds.size() || (!headings.empty() && columns.size() > kinds.size())) {
    throw InputError(
        "{}:{}: this row has {} cells, and there are {} headings; {}", page.name, layout.first_line,
        kinds.size(), columns.size(),
        separator == ',' && headings.empty()
            ? "name every column, and with decimal commas separate the cells by semicolons"
            : "give one heading for each column");
  }
  layout.width = columns.size();
  ColumnRoles(layout, readings, std::move(columns), std::move(kinds)).assign();
  return layout;
}

}  // namespace viaduct::logger
