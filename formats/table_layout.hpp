// Where a table starts in its file, what parts its cells, and what its columns are.
#pragma once

#include "formats/headings.hpp"
#include "formats/table_file.hpp"

namespace viaduct {

/// The kind of table that a reader wants.
struct TableSchema {
  std::vector<Column> columns;
  TableLimits limits{};
  std::vector<std::string>
      usual_headings{};            ///< of a file of numbers that has none, if it may be so
  bool takes_first_sheet = false;  ///< else one that fits is refused beside another
};

/// All that the rows above a table's data say.
struct TableLayout {
  TablePage page;
  char separator = ',';
  long header_line = 1;                         ///< or the data's first, if there is no header
  long first_line = 1;                          ///< of the data, or before it
  std::vector<std::string> header{};            ///< as written, or as given in its place
  std::vector<std::optional<Heading>> known{};  ///< for each of those, unless it is ignored
  bool has_own_header = true;
  bool is_numbered = false;  ///< each row starts with its number, which has no heading, as in R
  std::vector<std::string> row_of_units{};  ///< under the header, also of the ignored columns
  std::vector<std::string> title_units{};   ///< that the rows above the header mention
  std::vector<std::string> other_sheets{};  ///< that would have fitted too

  [[nodiscard]] std::string place(long line) const;
};

/// The header is the first row that names the most known columns. Any fault is an InputError.
TableLayout find_layout(const TableFile& file, const TableSchema& schema,
                        const HeadingIndex& index);

/// Whether it starts with # or % and a blank, which tells it from a spreadsheet's "#DIV/0!".
bool has_comment_mark(const Row& row);
/// Whether it is only a line, such as Markdown draws under a header.
bool is_ruled(const Row& row);
/// People write one in a cell that has no value.
inline bool is_dash(std::string_view cell) { return cell == "-" || cell == "–" || cell == "—"; }

}  // namespace viaduct
