// Dates and times of day, as loggers and spreadsheets write them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace viaduct::logger {

constexpr double seconds_per_day = 86'400;

/// A date, a time of day, or both.
struct ClockTime {
  std::optional<int> day;         ///< since 1970
  std::optional<double> seconds;  ///< since midnight; in UTC if the text names its zone

  [[nodiscard]] double total() const {
    return seconds_per_day * day.value_or(0) + seconds.value_or(0);
  }
};

/// Such as "2026-12-30T14:03:05.125Z", "30.12.2026 14:03:05,125", "30-Dec-2026" or "2:03:05 PM".
/// A date such as 01/02/2026 is read day first.
std::optional<ClockTime> parse_clock(std::string_view text);

/// "2026-12-30 14:03:05.125", with no date for a time within the first days.
std::string clock_text(double seconds);

}  // namespace viaduct::logger
