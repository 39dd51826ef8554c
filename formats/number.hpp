// Numbers as people and spreadsheets write them, with a decimal point or a decimal comma.
#pragma once

#include <optional>
#include <string_view>

namespace viaduct {

/// The finite number that `text` is when its decimal mark is `mark`. Thousands may be grouped.
std::optional<double> parse_number(std::string_view text, char mark);

/// With either decimal mark.
inline bool is_number(std::string_view cell) {
  return parse_number(cell, '.') || parse_number(cell, ',');
}

/// The decimal mark, if the cell is a number with one and not with the other.
std::optional<char> proven_mark(std::string_view cell);

constexpr char other_mark(char mark) { return mark == '.' ? ',' : '.'; }

}  // namespace viaduct
