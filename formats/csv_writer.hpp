// Builds CSV text cell by cell.
#pragma once

#include <array>
#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace viaduct {

/// Whether a spreadsheet would take this cell of a CSV file for one.
bool reads_as_formula(std::string_view cell);

/// A buffer of CSV text that is built cell by cell and row by row.
class CsvWriter {
 public:
  /// In the fewest digits that read back to the same bits.
  template <class Number>
  CsvWriter& number(Number value) {
    std::array<char, 32> digits;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    const char* end = std::to_chars(digits.begin(), digits.end(), value).ptr;
    return cells({digits.data(), end});
  }

  /// With no value, the cell is empty.
  template <class Number>
  CsvWriter& number(std::optional<Number> value) {
    return value ? number(*value) : cells("");
  }

  /// Stays one cell, and stays text in a spreadsheet.
  CsvWriter& text(std::string_view value);

  /// Adds what is CSV already.
  CsvWriter& cells(std::string_view formatted) {
    text_.append(formatted).push_back(',');
    return *this;
  }

  CsvWriter& end_row() {
    text_.back() = '\n';
    return *this;
  }

  std::string take_rows() { return std::exchange(text_, {}); }
  /// An unfinished row, for `cells`.
  std::string take_cells() {
    text_.pop_back();
    return take_rows();
  }

 private:
  std::string text_;
};

}  // namespace viaduct
