// The datasets of a Universal File.
#include "formats/fe/universal_file.hpp"

#include <charconv>
#include <cmath>

#include "base/names.hpp"

namespace viaduct::fe {
namespace {
namespace records {

constexpr std::string_view damaged = "the file is damaged, so write it again";

bool is_gap(char letter) { return letter == ' ' || letter == '\t'; }

/// A full field leaves no blank before its minus sign: "1.0E-003-2.0E-003".
bool number_ends_at(std::string_view text, std::size_t at) {
  if (at == text.size() || is_gap(text[at])) return true;
  if (text[at] != '-') return false;
  constexpr std::size_t longest_exponent = 5;
  for (std::size_t back = 2; back <= std::min(at, longest_exponent); ++back) {
    if (std::isalpha(static_cast<unsigned char>(text[at - back])) != 0) return true;
  }
  return false;
}

/// Takes one from the text's start.
template <class Number>
std::optional<Number> take(std::string_view& text) {
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  std::size_t size = end - text.data();
  std::optional<Number> number;
  if (error == std::errc() && number_ends_at(text, size) && std::isfinite(value)) {
    number = value;
  } else if constexpr (std::is_floating_point_v<Number>) {
    while (!number_ends_at(text, size)) ++size;
    number = fortran_real(text.substr(0, size));
  }
  if (number) text.remove_prefix(size);
  return number;
}

template <class Number>
void append(std::string_view text, std::vector<Number>& numbers) {
  while (!text.empty() && text[0] != '%') {
    if (is_gap(text[0])) {
      text.remove_prefix(1);
    } else if (const auto number = take<Number>(text)) {
      numbers.push_back(*number);
    } else {
      throw InputError("{} is not a {}number; {}", quote(text.substr(0, text.find(' '))),
                       std::is_integral_v<Number> ? "whole " : "", damaged);
    }
  }
}

}  // namespace records
}  // namespace

void UniversalFile::for_each_dataset(const std::filesystem::path& path, const Read& read,
                                     const Read& read_binary) {
  UniversalFile file(path);
  try {
    if (!file.next_dataset()) throw InputError("the file is empty; write it again");
    do {
      const std::string_view line = file.need_next();
      int number = 0;
      const char* end = std::from_chars(line.data(), line.data() + line.size(), number).ptr;
      if (number <= 0) throw InputError("a dataset has no number; {}", records::damaged);
      if (line.find_first_of("bB") == static_cast<std::size_t>(end - line.data())) {
        file.pass_binary(number, read_binary);
      } else {
        read(number, file);
      }
      while (file.next()) continue;
    } while (file.next_dataset());
  } catch (const InputError& error) {
    if (std::string_view(error.what()).starts_with(path.string() + ":")) throw;
    file.lines_.reject("{}", error.what());
  }
}

// It ends in column 6. A value of -1 ends in column 10.
bool UniversalFile::is_delimiter() const {
  return lines_.field(0, 6) == "-1" && lines_.field(6, std::string_view::npos).empty();
}

bool UniversalFile::next_dataset() {
  while (lines_.next()) {
    if (text().empty() || text() == "\x1A") continue;
    if (!is_delimiter())
      throw InputError("no dataset starts here with -1; check that this is a Universal File");
    has_ended_ = false;
    return true;
  }
  return false;
}

// Its first line has the byte order, the number format, and the counts of lines and of bytes.
void UniversalFile::pass_binary(int number, const Read& read) {
  integers_.clear();
  records::append(text().substr(text().find_first_of("bB") + 1), integers_);
  if (integers_.size() < 4) throw InputError("a binary dataset has no size; {}", records::damaged);
  binary_ = {integers_[0] == 2, integers_[1] == 2, integers_[3]};
  const std::int64_t lines = integers_[2];
  lines_read_ = bytes_read_ = 0;
  if (read) read(number, *this);
  for (std::int64_t line = lines_read_; line < lines; ++line) lines_.need_next();
  constexpr std::int64_t step = 1 << 16;
  for (std::int64_t left = std::max<std::int64_t>(binary_->bytes, 0) - bytes_read_; left > 0;
       left -= step)
    lines_.take_bytes(std::min(left, step));
  // Some writers count too few bytes, and the delimiter then follows the rest of them.
  for (lines_.need_next(); !text().ends_with("    -1") && !is_delimiter(); lines_.need_next()) {
    if (bytes_read_ > 0 && !text().empty()) break;
  }
  if (bytes_read_ > 0 && text() != "-1")
    throw InputError(
        "a binary dataset has more numbers than its header says; write the file as text");
  has_ended_ = true;
  binary_.reset();
}

std::span<const std::byte> UniversalFile::take_bytes(std::size_t count) {
  bytes_read_ += static_cast<std::int64_t>(count);
  return lines_.take_bytes(count);
}

bool UniversalFile::next() {
  if (has_ended_) return false;
  lines_.need_next();
  ++lines_read_;
  has_ended_ = is_delimiter();
  return !has_ended_;
}

std::string_view UniversalFile::need_next() {
  if (!next()) throw InputError("the dataset ends within a record; {}", records::damaged);
  return text();
}

template <class Number>
std::span<const Number> UniversalFile::line_of(std::vector<Number>& numbers, std::size_t least) {
  numbers.clear();
  records::append(lines_.text(), numbers);
  if (numbers.size() >= least) return numbers;
  throw InputError("this line has {} numbers, and needs {}; the file is damaged or cut short",
                   numbers.size(), least);
}

template <class Number>
std::span<const Number> UniversalFile::lines_of(std::vector<Number>& numbers, std::size_t count) {
  numbers.clear();
  while (numbers.size() < count) records::append(need_next(), numbers);
  if (numbers.size() == count) return numbers;
  throw InputError("a record has {} numbers, and should have {}; {}", numbers.size(), count,
                   records::damaged);
}

std::span<const std::int64_t> UniversalFile::integers(std::size_t least) {
  return line_of(integers_, least);
}
std::span<const double> UniversalFile::reals(std::size_t least) { return line_of(reals_, least); }
std::span<const std::int64_t> UniversalFile::next_integers(std::size_t count) {
  return lines_of(integers_, count);
}
std::span<const double> UniversalFile::next_reals(std::size_t count) {
  return lines_of(reals_, count);
}

}  // namespace viaduct::fe
