// The rows of a delimited text file, one at a time, in constant memory.
#pragma once

#include <csv.h>

#include <deque>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <vector>

namespace viaduct {

struct Row {
  long line = 0;
  std::vector<std::string> cells;  ///< trimmed, with no empty ones at the end
  bool has_stray_quote = false;    ///< one that opened a cell did not end it
};

class RowReader {
 public:
  /// A space as the separator stands for any run of blanks.
  RowReader(const std::filesystem::path& path, char separator, std::size_t longest_row = 1 << 16);
  RowReader(const RowReader&) = delete;
  RowReader& operator=(const RowReader&) = delete;
  ~RowReader();

  /// Skips rows that hold nothing.
  std::optional<Row> next();

 private:
  void read_more();
  void add_cell(std::string_view cell);
  void end_row(int terminator);

  std::filesystem::path path_;
  std::ifstream file_;
  char separator_;
  std::size_t longest_row_;
  csv_parser parser_{};
  Row row_{1, {}};
  int last_terminator_ = 0;
  std::size_t row_bytes_ = 0;
  std::deque<Row> ready_;
};

}  // namespace viaduct
