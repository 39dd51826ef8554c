// The rows of a delimited text file, one at a time.
#pragma once

#include <csv.h>

#include <deque>

#include <optional>
#include <string>
#include <vector>

namespace viaduct {

/// One row of a text table or a sheet: its cells as text, and its line number.
struct Row {
  long line = 0;
  std::vector<std::string> cells;  ///< trimmed, with no empty ones at the end
  bool has_stray_quote = false;    ///< one that opened a cell did not end it
  bool is_title = false;           ///< its one cell is merged across a sheet's columns
  std::vector<bool> is_stored{};   ///< by cell: whether a workbook holds it as a number
};

/// A parser that cuts delimited text into rows and cells. The text must outlive it.
class RowReader {
 public:
  /// A space as the separator stands for any run of blanks.
  RowReader(std::string file, std::string_view text, char separator, std::size_t longest_row);
  RowReader(const RowReader&) = delete;
  RowReader& operator=(const RowReader&) = delete;
  ~RowReader();

  /// Skips rows that hold nothing.
  std::optional<Row> next();

 private:
  void read_more();
  void add_cell(std::string_view cell);
  void end_row(int terminator);

  std::string file_;
  std::string_view unread_;
  char separator_;
  std::size_t longest_row_;
  csv_parser parser_{};
  Row row_{1, {}};
  int last_terminator_ = 0;
  std::size_t row_bytes_ = 0;
  std::deque<Row> ready_;
};

}  // namespace viaduct
