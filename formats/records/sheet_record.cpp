// A record on a sheet of a workbook.
#include "base/error.hpp"
#include "formats/records/readers.hpp"
#include "formats/records/row_parser.hpp"

namespace viaduct::logger {
namespace {

/// A sheet of notes or of the sensors' positions also has some rows of numbers.
bool is_long(const TablePage& page) {
  constexpr int enough = 100;
  int rows = 0;
  for (const RowStream next = page.rows('\t'); rows < enough && next();) ++rows;
  return rows == enough;
}

}  // namespace

LoggedFile read_sheet_record(const TableFile& file) {
  std::vector<TablePage> pages = pages_of(file, {});
  if (pages.size() > 1) std::erase_if(pages, std::not_fn(is_long));
  if (pages.size() > 1) refuse_sheets(file, pages[0], pages[1]);
  const auto layout = pages.empty() ? std::nullopt : find_record_layout(pages[0], file.headings);
  if (!layout) {
    throw InputError(
        "{}: no sheet has rows of readings; a record has a row of numbers for each time",
        file.path.string());
  }
  RowParser parser(*layout);
  std::vector<std::string_view> cells;
  for (const RowStream next = pages[0].rows('\t'); const auto row = next();) {
    if (row->line < layout->first_line) continue;
    // A sheet may have notes or sums beside its table.
    cells.assign(row->cells.begin(), row->cells.end());
    cells.resize(layout->width);
    parser.add(cells, row->line);
  }
  LoggedFile logged = layout->file;
  parser.move_to(logged);
  return logged;
}

}  // namespace viaduct::logger
