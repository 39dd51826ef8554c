// What a workbook's number formats make of a stored number.
#include "formats/cell_format.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "formats/units.hpp"

namespace viaduct {
namespace {

using enum CellFormat::Kind;

/// A comma after the last digit shows thousands, and the unit is then not that of the stored value.
std::string unit_after_digits(std::string_view code) {
  code = code.substr(0, code.find(';'));
  const std::size_t digit = code.substr(0, code.find('"')).find_last_of("0#?l");  // or "General"
  if (digit == std::string_view::npos || code.substr(digit + 1).starts_with(',')) return {};
  std::string shown(code.substr(digit + 1));
  std::erase_if(shown, [](char sign) { return sign == '"' || sign == '\\'; });
  shown.erase(0, shown.find_first_not_of(' '));
  return shown != "-" && parse_unit(shown) ? shown : "";
}

}  // namespace

CellFormat built_in_format(int number) {
  const auto within = [=](int first, int last) { return number >= first && number <= last; };
  if (within(9, 10)) return {percent};
  return {within(14, 22) || within(27, 36) || within(45, 47) || within(50, 58) ? date : plain};
}

// Text in quotes or brackets, and a letter after \, _ or *, is only shown.
CellFormat format_of(std::string_view code) {
  for (std::size_t at = 0; at < code.size(); ++at) {
    const char sign = code[at];
    const auto is_among = [=](std::string_view some) { return some.find(sign) != some.npos; };
    if (sign == '%') return {percent};
    if (is_among("dmyhsDMYHS")) return {date};
    if (is_among("\\_*")) ++at;
    if (is_among("\"[")) at = std::min(code.find(sign == '[' ? ']' : '"', at + 1), code.size());
  }
  return {plain, unit_after_digits(code)};
}

std::string formatted(double value, const CellFormat& format, bool dates_from_1904) {
  using namespace std::chrono;
  if (format.kind == plain)
    return fmt::format("{:.15g}{}{}", value, format.unit.empty() ? "" : " ", format.unit);
  if (format.kind == percent) return fmt::format("{:.15g}%", 100 * value);
  constexpr double last_day = 2'958'465;  // of the year 9999
  const sys_days origin = dates_from_1904 ? 1904y / January / 1 : 1899y / December / 30;
  const auto time = origin + round<microseconds>(
                                 duration<double, days::period>(std::clamp(value, 0.0, last_day)));
  const year_month_day date = floor<days>(time);
  const hh_mm_ss clock(time - floor<days>(time));
  std::string day =
      fmt::format("{}-{:02}-{:02}", static_cast<int>(date.year()),
                  static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
  if (time == floor<days>(time)) return day;
  return fmt::format("{} {:02}:{:02}:{:02}.{:06}", day, clock.hours().count(),
                     clock.minutes().count(), clock.seconds().count(), clock.subseconds().count());
}

}  // namespace viaduct
