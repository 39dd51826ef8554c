// A record in delimited text. It may be gigabytes, so threads parse it a few pieces at a time.
#include <algorithm>

#include "base/error.hpp"
#include "base/side_by_side.hpp"
#include "formats/records/readers.hpp"
#include "formats/records/row_parser.hpp"
#include "formats/text_file.hpp"

namespace viaduct::logger {
namespace {

/// Whole lines of the file.
struct Piece {
  std::string text;
  long first_line = 1;
};

bool is_blank(char sign) { return sign == ' ' || sign == '\t' || sign == '\r'; }

/// A row of readings has no quote within a cell, and no cell of several lines.
void split_cells(std::string_view line, char separator, std::vector<std::string_view>& cells) {
  const auto ends_cell = [=](char sign) {
    return sign == separator || (separator == ' ' && sign == '\t');
  };
  cells.clear();
  for (const char* at = line.begin();; ++at) {
    while (at != line.end() && is_blank(*at) && (*at != separator || separator == ' ')) ++at;
    const bool is_quoted = at != line.end() && *at == '"';
    const char* begin = is_quoted ? at + 1 : at;
    const char* closed = is_quoted ? std::find(begin, line.end(), '"') : begin;
    at = std::find_if(closed, line.end(), ends_cell);
    const char* end = is_quoted ? closed : at;
    while (end != begin && is_blank(end[-1])) --end;
    if (end != begin || separator != ' ') cells.emplace_back(begin, end);
    if (at == line.end()) return;
  }
}

// A logger that loses power stops within a line, and perhaps within a number.
void parse_piece(const Piece& piece, char line_end, const RecordLayout& layout, RowParser& parser) {
  std::vector<std::string_view> cells;
  std::string_view rest = piece.text;
  for (long number = piece.first_line; !rest.empty(); ++number) {
    const std::string_view line = rest.substr(0, rest.find(line_end));
    const bool is_unended = line.size() == rest.size();
    rest.remove_prefix(line.size() + (is_unended ? 0 : 1));
    if (number < layout.first_line || std::ranges::all_of(line, is_blank)) continue;
    split_cells(line, layout.separator, cells);
    if (!is_unended || cells.size() >= layout.width) parser.add(cells, number);
  }
}

/// Room that is never filled takes no memory, but a vector that grows is held twice for a moment.
void reserve_rows(LoggedFile& logged, double share_read) {
  const auto rows = static_cast<std::size_t>(static_cast<double>(logged.rows()) / share_read);
  check_size(logged.name, rows - rows / 4, logged.channels.size());
  for (Channel& channel : logged.channels) channel.values.reserve(rows + rows / 8);
  if (!logged.stamps.values.empty()) logged.stamps.values.reserve(rows + rows / 8);
}

RecordLayout layout_of_text(const TableFile& file, std::string_view start) {
  const TablePage page{file.path.string(), {}, {}, [&](char separator) -> RowStream {
                         auto reader = std::make_shared<RowReader>(file.path, start, separator,
                                                                   TableLimits().row_bytes);
                         return [reader] { return reader->next(); };
                       }};
  auto layout = find_record_layout(page, file.headings);
  if (layout) return std::move(*layout);
  throw InputError(
      "{}:1: no rows of readings start within its first {} lines; a record has a row of numbers "
      "for each time",
      page.name, rows_examined);
}

}  // namespace

LoggedFile read_text_record(const TableFile& file, int threads) {
  TextPieces text(file.path);
  std::vector<Piece> pieces(4 * threads);
  pieces[0].text = text.next();
  const char line_end = pieces[0].text.find('\n') == std::string::npos ? '\r' : '\n';
  const RecordLayout layout = layout_of_text(file, pieces[0].text);
  LoggedFile logged = layout.file;
  std::vector parsers(pieces.size(), RowParser(layout));
  for (bool is_first = true; !pieces[0].text.empty(); is_first = false) {
    const auto line_after = [=](const Piece& piece) {
      return piece.first_line + std::ranges::count(piece.text, line_end);
    };
    for (std::size_t i = 1; i < pieces.size(); ++i)
      pieces[i] = {text.next(), line_after(pieces[i - 1])};
    std::vector<std::exception_ptr> errors(pieces.size());  // so that the first line's is reported
    side_by_side(pieces.size(), threads, [&](std::size_t i, int /*thread*/) {
      try {
        parse_piece(pieces[i], line_end, layout, parsers[i]);
      } catch (const InputError&) {
        errors[i] = std::current_exception();
      }
    });
    for (std::size_t i = 0; i < pieces.size(); ++i) {
      if (errors[i]) std::rethrow_exception(errors[i]);
      parsers[i].move_to(logged);
    }
    if (is_first) reserve_rows(logged, text.share_read());
    pieces[0] = {text.next(), line_after(pieces.back())};
  }
  return logged;
}

}  // namespace viaduct::logger
