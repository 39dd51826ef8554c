// A file that holds tables: text, or a workbook with a table on each sheet.
#pragma once

#include <filesystem>
#include <functional>

#include "formats/row_reader.hpp"

namespace viaduct {

/// Gives the rows in turn, and then nothing.
using RowStream = std::function<std::optional<Row>()>;

/// A table that a script gives in place of a file.
struct HeldTable {
  std::function<RowStream()> rows;  ///< from its header
  std::uint64_t digest = 0;
};

/// A table as a case names it.
struct TableFile {
  std::filesystem::path path;
  std::optional<std::string> sheet{};
  std::vector<std::string> headings{};  ///< in place of the file's own, if any are given
  std::optional<HeldTable> held{};      ///< if so, the path is only its name
};

/// A text file, or one sheet. It holds what was read, so a later change to the file has no effect.
struct TablePage {
  std::string name;  ///< "train.csv" or "register.xlsx[North]"
  std::optional<std::string> sheet;
  std::string encoding;  ///< of text, by its MIME name

  /// From the first row. A sheet has no use for the separator.
  std::function<RowStream(char separator)> rows;

  /// Those that its cells may have between them.
  [[nodiscard]] std::string_view separators() const { return sheet ? "\t" : ",;\t| "; }
};

/// The largest file and the longest row that a table's reader accepts.
struct TableLimits {
  int mebibytes = 64;  ///< of text, once it is unpacked
  std::size_t row_bytes = 1 << 16;
};

/// By its name's ending. Those of other spreadsheets count too, so that they can be refused.
bool is_workbook(const std::filesystem::path& file);

/// The text, the named sheet, or else every sheet that is not hidden. Any fault is an InputError.
std::vector<TablePage> pages_of(const TableFile& file, TableLimits limits);

/// For a file of which several sheets could be the table that is wanted.
[[noreturn]] void refuse_sheets(const TableFile& file, const TablePage& one,
                                const TablePage& other);

}  // namespace viaduct
