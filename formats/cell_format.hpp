// What a workbook's number formats make of a stored number.
#pragma once

#include <string>

namespace viaduct {

/// What a format adds to a number's meaning. Most only round it.
struct CellFormat {
  enum class Kind { plain, percent, date };

  Kind kind = Kind::plain;
  std::string unit{};  ///< that is shown after a plain number
};

/// By the numbers of ECMA-376, part 1, 18.8.30.
CellFormat built_in_format(int number);
/// By a code such as 0.0%, 0.0 "kN" or dd.mm.yyyy.
CellFormat format_of(std::string_view code);

/// "1.5", "1.5 kN", "1.5%" or "2024-05-01", with the 15 digits that a spreadsheet shows at most.
/// A date has its time of day after it, unless that is midnight.
std::string formatted(double value, const CellFormat& format, bool dates_from_1904);

}  // namespace viaduct
