// The rows of a delimited text file, by libcsv.
#include "formats/row_reader.hpp"

#include <algorithm>
#include <array>

#include "base/error.hpp"

namespace viaduct {

RowReader::RowReader(std::string file, std::string_view text, char separator,
                     std::size_t longest_row)
    : file_(std::move(file)), unread_(text), separator_(separator), longest_row_(longest_row) {
  csv_init(&parser_, CSV_REPALL_NL);
  csv_set_delim(&parser_, separator);
}

RowReader::~RowReader() { csv_free(&parser_); }

std::optional<Row> RowReader::next() {
  while (ready_.empty() && !unread_.empty()) read_more();
  if (ready_.empty()) return std::nullopt;
  Row row = std::move(ready_.front());
  ready_.pop_front();
  return row;
}

void RowReader::read_more() {
  const auto on_cell = [](void* text, std::size_t size, void* self) {
    static_cast<RowReader*>(self)->add_cell({static_cast<const char*>(text), size});
  };
  const auto on_row = [](int end, void* self) { static_cast<RowReader*>(self)->end_row(end); };

  std::array<char, 4096> bytes{};
  std::string_view text(bytes.data(), unread_.copy(bytes.data(), bytes.size()));
  unread_.remove_prefix(text.size());
  if (separator_ == ' ') std::ranges::replace(bytes, '\t', ' ');
  row_bytes_ += text.size();
  if (row_bytes_ > longest_row_ + bytes.size()) {
    throw InputError("{}:{}: a row is over {} bytes long; look for a quote that is never closed",
                     file_, row_.line, longest_row_);
  }
  // Strict parsing stops at each quote that is out of place. Within a bare cell it is only a sign.
  for (bool is_strict = true; !text.empty(); is_strict = !is_strict) {
    csv_set_opts(&parser_, is_strict ? CSV_REPALL_NL | CSV_STRICT : CSV_REPALL_NL);
    if (!is_strict && parser_.quoted != 0) row_.has_stray_quote = true;
    text.remove_prefix(
        csv_parse(&parser_, text.data(), is_strict ? text.size() : 1, on_cell, on_row, this));
  }
  if (!unread_.empty()) return;
  csv_set_opts(&parser_, CSV_REPALL_NL | CSV_STRICT | CSV_STRICT_FINI);
  if (csv_fini(&parser_, on_cell, on_row, this) == 0) return;
  row_.has_stray_quote = true;
  csv_set_opts(&parser_, CSV_REPALL_NL);
  csv_fini(&parser_, on_cell, on_row, this);
}

void RowReader::add_cell(std::string_view cell) {
  // Two ditto marks quote all that lies between their cells.
  const auto is_break = [](char letter) { return letter == '\r' || letter == '\n'; };
  if (std::ranges::any_of(cell, is_break) &&
      (cell.front() == separator_ ? cell.back() == separator_ || is_break(cell.back())
                                  : is_break(cell.front()) && cell.back() == separator_))
    row_.has_stray_quote = true;
  cell.remove_prefix(std::min(cell.find_first_not_of(" \t"), cell.size()));
  cell = cell.substr(0, cell.find_last_not_of(" \t") + 1);
  if (separator_ != ' ' || !cell.empty()) row_.cells.emplace_back(cell);
}

void RowReader::end_row(int terminator) {
  const bool second_half = terminator == '\n' && last_terminator_ == '\r' && row_.cells.empty();
  last_terminator_ = terminator;
  row_bytes_ = 0;
  long next_line = row_.line + (second_half ? 0 : 1);
  for (const std::string& cell : row_.cells) next_line += std::ranges::count(cell, '\n');
  while (!row_.cells.empty() && row_.cells.back().empty()) row_.cells.pop_back();
  if (!row_.cells.empty()) ready_.push_back(std::move(row_));
  row_ = {next_line, {}};
}

}  // namespace viaduct
