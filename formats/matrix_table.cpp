// A matrix as rows of numbers in a text file or a sheet.
#include <algorithm>
#include <optional>

#include "base/error.hpp"
#include "base/names.hpp"
#include "formats/headings.hpp"
#include "formats/matrix_file.hpp"
#include "formats/number.hpp"

namespace viaduct {
namespace {

constexpr std::size_t longest_matrix_row = 32 << 20;
constexpr int rows_sampled = 120, max_rows_above_numbers = 100;

bool is_remark(const Row& row) {
  const std::string& first = row.cells.front();
  return first.starts_with('%') || first.starts_with("```") ||
         (first.starts_with('#') && !first.ends_with('!') && first != "#NAME?" && first != "#N/A");
}

bool are_units(const Row& row) {
  return std::ranges::all_of(row.cells, [](const std::string& cell) {
    const auto [before, inside] = split_brackets(cell);
    return cell.empty() || parse_unit(before.empty() ? inside : cell);
  });
}

/// Such as "5 kN" or "=A1", which is a value that cannot be read, and no name.
bool starts_as_a_value(const std::string& cell) { return cell.find_first_of("0123456789+-=") == 0; }

/// A sheet's number, without the unit that its format shows.
void drop_shown_units(Row& row) {
  for (std::size_t i = 0; i < row.is_stored.size(); ++i) {
    if (row.is_stored[i]) row.cells[i].erase(std::min(row.cells[i].find(' '), row.cells[i].size()));
  }
}

/// Whether the cells from that one on are 0, 1, 2 and so on, as pandas names columns.
bool counts_up(const std::vector<std::string>& cells, std::size_t first) {
  for (std::size_t i = first; i < cells.size(); ++i) {
    if (cells[i] != std::to_string(i - first)) return false;
  }
  return true;
}

/// The one that makes the most numbers of the first rows. A row with any other cell but its first
/// counts for nothing, since a wrong separator leaves such scraps.
char find_separator(const TablePage& page) {
  char best = ',';
  std::ptrdiff_t most = 0;
  for (const char separator : page.separators()) {
    const RowStream rows = page.rows(separator);
    std::ptrdiff_t numbers = 0;
    std::optional<Row> row;
    for (int i = 0; i < rows_sampled && (row = rows()); ++i) {
      if (std::all_of(row->cells.begin() + 1, row->cells.end(), is_number))
        numbers += std::ranges::count_if(row->cells, is_number);
    }
    if (numbers > most) std::tie(best, most) = std::pair(separator, numbers);
  }
  return best;
}

/// The rows of the matrix, without what stands above them or the labels beside them.
class MatrixRows {
 public:
  MatrixRows(const TablePage& page, char separator)
      : rows_(page.rows(separator)), first_(next_row()) {
    for (int skipped = 0; first_ && skipped < max_rows_above_numbers; ++skipped) {
      std::optional<Row> second = next_row();
      if (!is_heading(*first_, second)) {
        second_ = std::move(second);
        break;
      }
      if (first_->cells.size() != names_.size() || !are_units(*first_)) {
        labelled_ = first_->cells.front().empty();
        names_ = std::move(first_->cells);
      }
      first_ = std::move(second);
    }
    // R numbers its rows in a column that its header leaves out.
    may_be_numbered_ = !labelled_ && first_ && !names_.empty() &&
                       first_->cells.size() == names_.size() + 1 &&
                       std::ranges::none_of(names_, is_number);
    labelled_ = labelled_ || (may_be_numbered_ && names_.front() == "V1");
  }

  [[nodiscard]] bool is_empty() const { return !first_; }
  /// Those in the last row above the numbers or their units, less a labelled table's corner.
  [[nodiscard]] std::span<const std::string> headings() const {
    return std::span(names_).subspan(!names_.empty() && names_.front().empty() ? 1 : 0);
  }

  /// Once all have been taken.
  void conclude(const std::string& file, bool is_one_column,
                std::vector<std::string>& warnings) const {
    if (may_be_numbered_ && !labelled_ && taken_ > 1) {
      throw InputError(
          "{}: the first column counts 1, 2, 3…, and may be row numbers that the line above does "
          "not name; name every column, or remove that line or that column",
          file);
    }
    if (!empty_line_ || (!has_adjacent_rows_ && taken_ > 2)) return;  // or only double spacing
    if (is_one_column) {
      throw InputError(
          "{}:{}: this row is empty, and may be a missing value; fill it in, or remove it", file,
          *empty_line_);
    }
    warnings.push_back(
        fmt::format("{}:{}: an empty row is left out; fill it in if its values are missing", file,
                    *empty_line_));
  }

  std::optional<Row> next() {
    std::optional<Row> row =
        first_ ? std::exchange(first_, std::exchange(second_, {})) : next_row();
    if (row && row->cells.front() != std::to_string(++taken_)) may_be_numbered_ = false;
    if (row && labelled_) row->cells.erase(row->cells.begin());
    return row;
  }

 private:
  // A row that looks like the next but for one cell is a row of the matrix with a slip in it. An
  // empty corner is how a table with labels starts.
  [[nodiscard]] bool is_heading(const Row& row, const std::optional<Row>& below) const {
    const bool has_numbers = std::ranges::any_of(row.cells, is_number);
    if (labelled_ || is_number(row.cells.front())) return false;
    if (row.cells.front().empty()) return !has_numbers || counts_up(row.cells, 1);
    const bool is_like_next = below && below->cells.size() == row.cells.size();
    if (has_numbers) return below && !is_like_next;
    if (is_like_next && row.cells.size() > 1 && std::ranges::all_of(row.cells, starts_as_a_value))
      return false;
    constexpr std::array<std::string_view, 4> no_values{"nan", "inf", "na", "null"};
    return std::ranges::any_of(
        row.cells, [&](const std::string& cell) { return !find_name(cell, no_values); });
  }

  std::optional<Row> next_row() {
    std::optional<Row> row;
    do {
      row = rows_();
      if (!row) break;
      drop_shown_units(*row);
      const bool is_data = is_number(row->cells.front());
      if (is_data && line_of_data_ > 0 && row->line > line_of_data_ + 1 && !empty_line_)
        empty_line_ = line_of_data_ + 1;
      if (is_data && line_of_data_ > 0 && row->line == line_of_data_ + 1) has_adjacent_rows_ = true;
      line_of_data_ = is_data ? row->line : 0;
    } while (is_remark(*row));
    return row;
  }

  RowStream rows_;
  std::vector<std::string> names_;
  long line_of_data_ = 0;  // if the last row was one
  std::optional<long> empty_line_;
  std::optional<Row> first_, second_;
  bool labelled_ = false, may_be_numbered_ = false, has_adjacent_rows_ = false;
  long taken_ = 0;
};

/// Whether a lone comma between whole numbers is a decimal comma. A header tells, and so do zeros
/// as in 0,05. Two rows that do not tell are a square matrix, and more are an InputError.
bool is_one_column(const TablePage& page) {
  MatrixRows rows(page, ';');
  const std::span<const std::string> headings = rows.headings();
  if (headings.size() > 1 || (!headings.empty() && headings.front().find(',') != std::string::npos))
    return false;
  bool is_proven = !headings.empty();
  int count = 0;
  for (std::optional<Row> row; (row = rows.next()); ++count) {
    const std::string& cell = row->cells.front();
    if (row->cells.size() > 1 || !parse_number(cell, ',') ||
        cell.find_first_of(". ") != std::string::npos)
      return false;
    is_proven = is_proven || cell.find(',') == std::string::npos || cell.starts_with("-0,") ||
                (cell.starts_with("0,0") && cell.size() > 3);
  }
  if (is_proven || count <= 2) return is_proven;
  throw InputError(
      "{}: each row may be one number with a decimal comma, or two whole numbers; add a first line "
      "with a name for each column",
      page.name);
}

/// The one sheet that has numbers.
TablePage page_with_numbers(const TableFile& file) {
  if (!file.headings.empty())
    throw InputError("{}: a matrix takes no columns; remove that key", file.path.string());
  std::vector<TablePage> pages = pages_of(file, {max_matrix_mebibytes, longest_matrix_row});
  std::erase_if(
      pages, [](const TablePage& page) { return page.sheet && MatrixRows(page, '\t').is_empty(); });
  if (pages.empty()) throw InputError("{}: it holds no row of numbers", file.path.string());
  if (pages.size() > 1) refuse_sheets(file, pages[0], pages[1]);
  return pages.front();
}

/// That of the first cell that is a number with one mark and not with the other.
std::optional<char> find_mark(const TablePage& page, char separator) {
  MatrixRows rows(page, separator);
  while (const auto row = rows.next()) {
    for (const std::string& cell : row->cells) {
      if (cell.find_first_of(".,") == std::string::npos) continue;
      if (const auto mark = proven_mark(cell)) return mark;
    }
  }
  return std::nullopt;
}

/// A parser of one file's cells as numbers, by the decimal mark that is proven or else usual.
struct CellReader {
  std::string file;
  std::optional<char> proven;
  char usual;

  [[nodiscard]] double number(const Row& row, std::size_t column) const {
    const std::string& cell = row.cells[column];
    const char mark = proven.value_or(usual);
    const auto value = parse_number(cell, mark);
    if (value && (proven || cell.find(other_mark(mark)) == std::string::npos)) return *value;
    const char* fault = !is_number(cell) ? "which is not a finite number; write the number alone"
                        : value
                            ? "which may be a fraction or thousands; write it with no thousands "
                              "separator, or with a fourth decimal"
                            : "but the numbers before it have the other decimal mark; keep to one";
    throw InputError("{}:{}: entry {} of the row is {}, {}", file, row.line, column + 1,
                     quote(cell), fault);
  }
};

}  // namespace

WholeMatrix read_matrix_table(const TableFile& file, std::vector<std::string>& warnings) {
  const TablePage page = page_with_numbers(file);
  char separator = find_separator(page);
  if (separator == ',' && is_one_column(page)) separator = ';';
  const CellReader cells{page.name, find_mark(page, separator), separator == ';' ? ',' : '.'};
  WholeMatrix matrix{{{}, true}, {}};
  auto& [rows, columns, precision] = matrix.shape;
  MatrixRows lines(page, separator);
  for (std::optional<Row> row; (row = lines.next()); ++rows) {
    if (rows == 0) columns = std::ssize(row->cells);
    if (rows == 0 && columns > 2 && counts_up(row->cells, 0)) {
      warnings.push_back(fmt::format(
          "{}:{}: 0, 1, 2… is read as a row of the matrix; remove it if it names the columns",
          page.name, row->line));
    }
    if (std::ssize(row->cells) != columns || columns == 0) {
      throw InputError(
          "{}:{}: this row has {} entries and the first has {}; {}", page.name, row->line,
          row->cells.size(), columns,
          separator == ','
              ? "fill it in or, with decimal commas, separate the entries by semicolons"
              : "fill in every entry");
    }
    if ((rows + 1) * columns > max_text_entries)
      throw InputError("{}: it has over {} entries; save it as .npy", page.name, max_text_entries);
    for (std::int64_t j = 0; j < columns; ++j) matrix.entries.push_back(cells.number(*row, j));
  }
  if (rows == 0) throw InputError("{}: it holds no row of numbers", page.name);
  lines.conclude(page.name, columns == 1, warnings);
  if (std::ssize(lines.headings()) == columns)
    matrix.columns.assign(lines.headings().begin(), lines.headings().end());
  return matrix;
}

}  // namespace viaduct
