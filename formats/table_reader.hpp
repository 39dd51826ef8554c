// A table of numbers under named columns, however a spreadsheet or a person saved it.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/row_reader.hpp"

namespace viaduct {

/// The header is the first row that names the most known columns; it also shows the separator.
/// Every fault is an InputError with the file and the line.
class TableReader {
 public:
  TableReader(std::filesystem::path path, std::span<const std::string_view> known_columns);

  [[nodiscard]] const std::vector<std::string>& header() const { return header_.cells; }
  /// Letter case and punctuation do not matter.
  [[nodiscard]] std::optional<std::size_t> column(std::string_view name) const;

  /// `need` says what such a file must have, if the column is missing.
  [[nodiscard]] std::size_t required_column(std::string_view name, std::string_view need) const;

  /// Moves to the next row, if there is one.
  bool next();
  /// Empty where the row ends short of the column.
  [[nodiscard]] std::string_view text(std::size_t column) const;
  double number(std::size_t column);
  /// One or more, joined by + or /.
  std::vector<double> numbers(std::size_t column);
  [[nodiscard]] bool holds_number(std::size_t column) const;

  /// "file:line" of the present row, or of the header before the first.
  [[nodiscard]] std::string place() const;

 private:
  double number_in(std::string_view cell, std::size_t column);
  void refuse_earlier_table(const std::function<bool(const std::string&)>& is_known) const;
  void check_quotes(const Row& row) const;
  [[nodiscard]] std::unique_ptr<RowReader> rows_after_header() const;
  [[nodiscard]] std::optional<char> find_decimal_mark(std::size_t column, char sign) const;

  std::filesystem::path path_;
  char separator_ = ',';
  Row header_, row_;
  std::unique_ptr<RowReader> rows_;
  // By column and by the sign that was in doubt. Sought when a number first depends on it.
  std::map<std::pair<std::size_t, char>, std::optional<char>> decimal_marks_;
};

}  // namespace viaduct
