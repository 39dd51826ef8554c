// What a workbook's number formats make of a stored number.
#include "formats/cell_format.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

namespace viaduct {

CellFormat built_in_format(int number) {
  const auto within = [=](int first, int last) { return number >= first && number <= last; };
  if (within(9, 10)) return CellFormat::percent;
  return within(14, 22) || within(27, 36) || within(45, 47) || within(50, 58) ? CellFormat::date
                                                                              : CellFormat::plain;
}

// Text in quotes or brackets, and a letter after \, _ or *, is only shown.
CellFormat format_of(std::string_view code) {
  for (std::size_t at = 0; at < code.size(); ++at) {
    const char sign = code[at];
    const auto is_among = [=](std::string_view some) { return some.find(sign) != some.npos; };
    if (sign == '%') return CellFormat::percent;
    if (is_among("dmyhsDMYHS")) return CellFormat::date;
    if (is_among("\\_*")) ++at;
    if (is_among("\"[")) at = std::min(code.find(sign == '[' ? ']' : '"', at + 1), code.size());
  }
  return CellFormat::plain;
}

std::string formatted(double value, CellFormat format, bool dates_from_1904) {
  using namespace std::chrono;
  if (format == CellFormat::plain) return fmt::format("{:.15g}", value);
  if (format == CellFormat::percent) return fmt::format("{:.15g}%", 100 * value);
  constexpr double last_day = 2'958'465;  // of the year 9999
  const sys_days origin = dates_from_1904 ? 1904y / January / 1 : 1899y / December / 30;
  const year_month_day date = origin + days(static_cast<int>(std::clamp(value, 0.0, last_day)));
  return fmt::format("{}-{:02}-{:02}", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
}

}  // namespace viaduct
