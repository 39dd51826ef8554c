// A user's table with any headings, held whole as text.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/table_layout.hpp"

namespace viaduct::network {

/// A table whose columns may hold numbers or labels. Any fault is an InputError.
class TextTable {
 public:
  /// Where the names of the wanted columns come from. A surrogate's are keys of its study.
  enum class Names { of_case, of_model, keys };

  /// The header is the row that has the `known` names. The numbers of keys are converted to the
  /// keys' units.
  TextTable(const TableFile& file, std::span<const std::string> known, Names names);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::vector<std::string>& headings() const { return headings_; }
  [[nodiscard]] std::size_t rows() const { return lines_.size(); }
  [[nodiscard]] long line(std::size_t row) const { return lines_[row]; }
  /// "file:line"
  [[nodiscard]] std::string place(std::size_t row) const;

  /// By its exact heading, or else in any letter case and punctuation.
  [[nodiscard]] std::optional<std::size_t> find(const std::string& heading) const;
  [[nodiscard]] std::size_t column(const std::string& heading) const;

  /// Empty where the cell says that it has no value, as "NA" does.
  [[nodiscard]] std::string_view value(std::size_t column, std::size_t row) const;
  [[nodiscard]] const std::string& as_written(std::size_t column, std::size_t row) const {
    return cells_[column][row];
  }
  /// Whether most of its values are numbers.
  [[nodiscard]] bool holds_numbers(std::size_t column, std::size_t first_row = 0) const;
  /// As its cells, the row of units or its heading's brackets state it. Empty if they do not.
  [[nodiscard]] const std::string& unit(std::size_t column) const { return units_[column].text; }
  [[nodiscard]] std::string place_of_unit(std::size_t column) const;
  /// For a unit that contradicts the column's heading.
  [[noreturn]] void refuse_unit(std::size_t column) const;
  /// NaN where there is no value. `remedy` ends the message about a cell that is no number.
  [[nodiscard]] std::vector<double> numbers(std::size_t column, std::string_view remedy) const;

 private:
  /// A column's unit, and the line that states it.
  struct StatedUnit {
    std::string text;
    long line = 0;
  };

  void read_units(const TableLayout& layout);
  [[nodiscard]] bool starts_with_units() const;
  void take_row_of_units();
  [[nodiscard]] std::optional<char> decimal_mark(std::size_t column) const;

  Names names_;
  std::string name_;
  long header_line_ = 0;
  char separator_ = ',';
  bool is_sheet_ = false;
  std::vector<std::string> headings_;
  std::map<std::string, std::size_t> known_;
  std::vector<StatedUnit> units_;
  std::vector<long> lines_;
  std::vector<std::vector<std::string>> cells_;           // by column
  std::map<std::size_t, std::vector<double>> converted_;  // of the columns that are keys
  std::map<std::size_t, std::string> marks_;  // the decimal marks that each column's cells prove
};

/// What two spellings of one label share: "Steel" and "steel", or "1" and "1.0".
std::string label_key(std::string_view label);

}  // namespace viaduct::network
