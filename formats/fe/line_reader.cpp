// The lines of a large text file.
#include "formats/fe/line_reader.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace viaduct::fe {
namespace {

constexpr std::size_t longest_line = 1 << 16, buffer_bytes = 1 << 18;

template <class Number>
std::optional<Number> whole_text_as(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value)
                                                                  : std::nullopt;
}

}  // namespace

std::optional<double> fortran_real(std::string_view text) {
  std::optional<double> value = whole_text_as<double>(text);
  if (const std::size_t mark = value ? std::string_view::npos : text.find_first_of("Dd+-", 1);
      mark != std::string_view::npos) {
    const bool is_sign = text[mark] == '+' || text[mark] == '-';
    value = whole_text_as<double>(
        fmt::format("{}E{}", text.substr(0, mark), text.substr(is_sign ? mark : mark + 1)));
  }
  return value && std::isfinite(*value) ? value : std::nullopt;
}

LineReader::LineReader(const std::filesystem::path& path)
    : path_(path), file_(path), buffer_(buffer_bytes) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  fill(byte_order_mark.size());
  if (unread_.starts_with(byte_order_mark)) unread_.remove_prefix(byte_order_mark.size());
}

void LineReader::fill(std::size_t count) {
  if (unread_.size() >= count) return;
  if (unread_.data() != buffer_.data()) std::ranges::copy(unread_, buffer_.begin());
  const auto room = std::as_writable_bytes(std::span(buffer_)).subspan(unread_.size());
  unread_ = {buffer_.data(), unread_.size() + file_.read(room)};
}

bool LineReader::next() {
  std::size_t end = unread_.find('\n');
  if (end == std::string_view::npos) {
    fill(longest_line + 1);
    if (unread_.empty()) return false;
    end = unread_.find('\n');
  }
  ++number_;
  is_unended_ = end == std::string_view::npos;
  line_ = unread_.substr(0, end);
  if (line_.size() > longest_line)
    reject("a line has over {} bytes; check that this is the right file", longest_line);
  unread_.remove_prefix(line_.size() + (is_unended_ ? 0 : 1));
  if (line_.ends_with('\r')) line_.remove_suffix(1);
  return true;
}

std::string_view LineReader::need_next() {
  if (!next()) reject("the file ends within a block, so it is cut short; write or copy it again");
  return line_;
}

std::span<const std::byte> LineReader::take_bytes(std::size_t count) {
  fill(count);
  if (unread_.size() < count) file_.cut_short();
  const auto bytes = std::span(unread_).first(count);
  unread_.remove_prefix(count);
  return std::as_bytes(bytes);
}

std::string_view LineReader::field(std::size_t start, std::size_t width) const {
  std::string_view text = line_.substr(std::min(start, line_.size()), width);
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  return text;
}

double LineReader::real(std::size_t start, std::size_t width) const {
  if (const auto value = fortran_real(field(start, width))) return *value;
  reject("columns {} to {} hold no number; the file is damaged or cut short", start + 1,
         start + width);
}

std::int64_t LineReader::integer(std::size_t start, std::size_t width) const {
  if (const auto value = whole_text_as<std::int64_t>(field(start, width))) return *value;
  reject("columns {} to {} hold no whole number; the file is damaged or cut short", start + 1,
         start + width);
}

std::string LineReader::place() const { return fmt::format("{}:{}", path_.string(), number_); }

}  // namespace viaduct::fe
