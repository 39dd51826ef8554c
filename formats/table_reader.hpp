// A table of numbers under named columns, however a spreadsheet or a person saved it.
#pragma once

#include <map>
#include <set>

#include "formats/table_layout.hpp"

namespace viaduct {

/// A reader of a table's rows, which gives each number in the unit of its column's key. Columns
/// count as they stand in the file. Every fault is an InputError with the file and the line.
class TableReader {
 public:
  TableReader(const TableFile& file, const TableSchema& schema);

  [[nodiscard]] const TableLayout& layout() const { return layout_; }
  [[nodiscard]] const std::string& heading(std::size_t column) const {
    return layout_.header[column];
  }
  [[nodiscard]] std::optional<std::size_t> column(std::string_view key) const;
  /// `need` says what such a file must have, if the column is missing.
  [[nodiscard]] std::size_t required_column(std::string_view key, std::string_view need) const;
  /// The columns that are not read.
  [[nodiscard]] std::vector<std::size_t> ignored() const;
  /// Counts a known column among those.
  void ignore(std::size_t column) { layout_.known[column].reset(); }
  /// The key that an ignored column's heading is likely a slip for.
  [[nodiscard]] const Column* nearest_key(std::size_t column) const {
    return index_.nearest(heading(column));
  }

  /// Moves to the next row, if there is one.
  bool next();
  /// Empty where the row ends short of the column, or has only a dash.
  [[nodiscard]] std::string_view text(std::size_t column) const;
  double number(std::size_t column);
  /// One or more, joined by + or /.
  std::vector<double> numbers(std::size_t column);
  /// With or without a unit.
  [[nodiscard]] bool holds_number(std::size_t column) const;
  /// Whether a column, also an ignored one, shows a unit that measures the same thing as this: in
  /// the present cell, in the row of units, or at the end of its heading.
  [[nodiscard]] bool has_unit_like(std::size_t column, std::string_view unit) const;
  /// "file:line" of the present row, or of the header before the first.
  [[nodiscard]] std::string place() const { return layout_.place(row_.line); }

  /// Once the rows have been read: how each column was taken, and what was not.
  [[nodiscard]] std::string description() const;
  [[nodiscard]] std::vector<std::string> warnings() const;

 private:
  /// How a column's numbers become those of its key.
  struct Scale {
    std::string unit;
    double factor = 1;
    bool is_judged = false;  ///< from the values, since the table states no unit
  };

  [[nodiscard]] const Column& key_of(std::size_t column) const {
    return index_.columns()[layout_.known[column]->column];
  }
  [[nodiscard]] RowStream data_rows() const;
  [[nodiscard]] bool repeats_header(const Row& row) const;
  void refuse_label();
  [[nodiscard]] bool is_remark(const Row& row) const;
  [[nodiscard]] double factor_of(std::size_t column, std::string_view unit) const;
  double column_factor(std::size_t column);
  double written_number(std::string_view text, std::size_t column, const Row& row);
  [[nodiscard]] std::optional<char> find_decimal_mark(std::size_t column, char sign) const;
  [[nodiscard]] std::optional<char> usual_decimal_mark(std::string_view text) const;

  HeadingIndex index_;
  TableLayout layout_;
  Row row_;
  RowStream rows_;
  std::map<std::string, std::size_t, std::less<>> columns_;  // by key
  std::vector<std::optional<Scale>> scales_;
  bool was_numbered_ = false;       // the last row, in a serial column
  std::set<std::size_t> unheaded_;  // columns that hold something under no heading
  // By column and by the sign that was in doubt. Sought when a number first depends on it.
  std::map<std::pair<std::size_t, char>, std::optional<char>> decimal_marks_;
};

}  // namespace viaduct
