// The rows of a text file of gigabytes.
#include "apps/methylation/genome/text_rows.hpp"

#include <charconv>
#include <cmath>

#include "base/error.hpp"
#include "base/names.hpp"
#include "formats/number.hpp"
#include "formats/row_reader.hpp"

namespace viaduct::methylation {
namespace {

constexpr std::size_t text_bytes = 1 << 18, text_margin = 64;

}  // namespace

TextRows::TextRows(const std::filesystem::path& path, char separator)
    : path_(path),
      file_(path),
      separators_(Bytes{} + static_cast<std::uint8_t>(separator)),
      buffer_(text_bytes + 2 * text_margin) {}

void TextRows::separate_by(char separator) {
  separators_ = Bytes{} + static_cast<std::uint8_t>(separator);
  split();
}

std::vector<std::string> TextRows::exact_cells(char separator) const {
  return RowReader(path_.string(), text(), separator, text_bytes).next().value_or(Row()).cells;
}

bool TextRows::is_remark() const {
  const std::string first = folded(cells_.front());
  return cells_.front().starts_with('#') || first == "track" || first == "browser";
}

double TextRows::number(std::size_t column) const {
  const std::string_view cell = cells_[column];
  double value = 0;
  const auto [stop, error] = std::from_chars(cell.begin(), cell.end(), value);
  if (error == std::errc() && stop == cell.end()) return value;
  return parse_number(cell, proven_mark(cell).value_or(',')).value_or(NAN);
}

std::string TextRows::place() const {
  return fmt::format("{}:{}", path_.string(), std::max(line_, 1L));
}

void TextRows::split_quoted() {
  count_ = 0;
  bool is_quoted = false;
  for (const char *start = row_, *at = row_;; ++at) {
    const auto letter = static_cast<std::uint8_t>(*at);
    const bool is_last = letter == line_ends_[0];
    const bool is_mark = letter <= ' ' || letter == separators_[0];
    if (letter == '"') is_quoted = !is_quoted;
    if (!is_last && letter != '"' && (is_quoted || !is_mark)) continue;
    if (at > start && count_ < cells_.size()) cells_[count_++] = {start, at};
    start = next_ = at + 1;
    if (is_last) return;
  }
}

bool TextRows::fill() {
  char* start = &buffer_[text_margin];
  char* end = std::copy(whole_end_, end_, start);
  try {
    end += file_.read(std::as_writable_bytes(std::span(end, start + text_bytes)));
  } catch (const InputError& error) {
    throw InputError("{} (whole up to line {})", error.what(), line_);
  }
  std::string_view text(start, end);
  if (line_ == 0) {
    if (text.find('\0') != std::string_view::npos) {
      throw InputError("{}:1: this is not UTF-8 text; save it as such, plain or packed by gzip",
                       path_.string());
    }
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    if (text.find('\n') == std::string_view::npos) line_ends_ = Bytes{} + '\r';
  }
  if (text.empty()) return false;
  const auto line_end = static_cast<char>(line_ends_[0]);
  if (end < start + text_bytes && text.back() != line_end) *end++ = line_end;
  text = {std::to_address(text.begin()), end};
  next_ = text.data();
  whole_end_ = next_ + (text.rfind(line_end) + 1);
  end_ = end;
  if (whole_end_ == next_)
    throw InputError("{}:{}: a line is over {} bytes long", path_.string(), line_ + 1, text_bytes);
  return true;
}

// R writes 1e+05, pandas 12.0 and a spreadsheet 12,345. What 1,000 is, an earlier cell must show.
std::int64_t TextRows::whole_in(std::string_view cell) const {
  const auto whole_with = [&](char mark) {
    const double value = parse_number(cell, mark).value_or(-1);
    return value == std::floor(value) && value >= 0 && value < 1e15 ? std::llround(value) : -1;
  };
  if (decimal_mark_) return whole_with(*decimal_mark_);
  const std::int64_t with_point = whole_with('.');
  const std::int64_t with_comma = whole_with(',');
  if (with_point == with_comma) return with_point;
  if (std::min(with_point, with_comma) >= 0) return -1;
  decimal_mark_ = with_point >= 0 ? '.' : ',';
  return std::max(with_point, with_comma);
}

bool are_column_numbers(std::span<const std::string_view> cells) {
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (cells[i] != std::to_string(i)) return false;
  }
  return cells.size() > 2;
}

}  // namespace viaduct::methylation
