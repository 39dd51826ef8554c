// Numbers as people and spreadsheets write them.
#include "formats/number.hpp"

#include <boost/algorithm/string/replace.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string>

namespace viaduct {
namespace {

constexpr const char* digits = "0123456789";

/// Takes out each separator that stands between proper groups of thousands.
void ungroup(std::string& text, char mark) {
  const std::size_t first = text.starts_with('-') ? 1 : 0;
  std::size_t at = text.find_first_not_of(digits, first);
  if (at == std::string::npos || at == first || at > first + 3 || text[first] == '0') return;
  const char separator = text[at];
  if (separator != other_mark(mark) && separator != ' ' && separator != '\'') return;
  while (at < text.size() && text[at] == separator &&
         std::min(text.find_first_not_of(digits, at + 1), text.size()) == at + 4) {
    text.erase(at, 1);
    at += 3;
  }
}

}  // namespace

std::optional<double> parse_number(std::string_view text, char mark) {
  double value = 0;
  if (const auto [stop, error] = std::from_chars(text.begin(), text.end(), value);
      mark == '.' && error == std::errc() && stop == text.end() && std::isfinite(value))
    return value;
  std::string plain(text.substr(text.starts_with('+') ? 1 : 0));
  for (const char* space : {"\u00A0", "\u202F"}) boost::replace_all(plain, space, " ");
  boost::replace_all(plain, "\u2212", "-");
  plain.erase(0, plain.find_first_not_of(' '));
  plain.erase(plain.find_last_not_of(' ') + 1);
  ungroup(plain, mark);
  if (plain.find(other_mark(mark)) != std::string::npos) return std::nullopt;
  std::ranges::replace(plain, mark, '.');
  if (plain.find('.') != std::string::npos) std::ranges::replace(plain, 'D', 'e');  // Fortran's
  const char* end = plain.data() + plain.size();
  const auto [stop, error] = std::from_chars(plain.data(), end, value);
  if (error != std::errc() || stop != end || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::optional<char> proven_mark(std::string_view cell) {
  const bool with_point = parse_number(cell, '.').has_value();
  if (with_point == parse_number(cell, ',').has_value()) return std::nullopt;
  return with_point ? '.' : ',';
}

}  // namespace viaduct
