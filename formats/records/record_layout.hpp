// Where the readings start in a logger's table, and what its columns are.
#pragma once

#include <span>

#include "formats/records/logged_file.hpp"

namespace viaduct::logger {

/// So many rows at a table's start show its layout.
constexpr std::size_t rows_examined = 1200;

/// A column of numbers: where it stands, and how they are written.
struct NumberColumn {
  std::size_t index = 0;
  char decimal_mark = '.';
};

/// All that a table's first rows say. A sensor may have any name, so unlike in other tables the
/// numbers show where the header is.
struct RecordLayout {
  LoggedFile file;  ///< with no readings yet
  char separator = ',';
  long first_line = 1;  ///< of the readings
  std::size_t width = 0;
  std::vector<NumberColumn> channels{};  ///< in the order of the file's
  std::optional<NumberColumn> stamps{};
  std::optional<std::size_t> date{};  ///< if it stands apart from the time of day
};

/// As loggers and programs write it: nothing, a dash, "NaN", "#N/A" and the like.
bool is_missing(std::string_view cell);

/// Absent if the page has no rows of numbers. `headings` replace its own, if there are any.
std::optional<RecordLayout> find_record_layout(const TablePage& page,
                                               const std::vector<std::string>& headings);

}  // namespace viaduct::logger
