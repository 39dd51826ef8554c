// Dates and times of day. A long record has millions, so they are read without streams or locales.
#include "formats/records/clock.hpp"

#include <fmt/format.h>

#include <array>
#include <chrono>
#include <cmath>
#include <utility>

#include "base/names.hpp"

namespace viaduct::logger {
namespace {

/// A cursor that takes the parts of a date or a time from the start of a text.
struct ClockScanner {
  std::string_view rest;

  [[nodiscard]] bool is_at_digit() const {
    return !rest.empty() && rest[0] >= '0' && rest[0] <= '9';
  }

  bool take_one_of(std::string_view signs) {
    if (rest.empty() || signs.find(rest[0]) == std::string_view::npos) return false;
    rest.remove_prefix(1);
    return true;
  }

  /// -1 if there is none.
  int take_number(int most_digits) {
    int value = is_at_digit() ? 0 : -1;
    for (; most_digits-- > 0 && is_at_digit(); rest.remove_prefix(1))
      value = 10 * value + (rest[0] - '0');
    return value;
  }

  int take_month() {
    constexpr std::array<std::string_view, 12> names{"jan", "feb", "mar", "apr", "may", "jun",
                                                     "jul", "aug", "sep", "oct", "nov", "dec"};
    if (is_at_digit()) return take_number(2);
    const auto index = rest.size() < 3 ? std::nullopt : find_name(rest.substr(0, 3), names);
    if (!index) return -1;
    rest.remove_prefix(3);
    return static_cast<int>(*index) + 1;
  }

  double take_fraction() {
    double digits = 0;
    double scale = 1;
    for (; is_at_digit() && scale < 1e18; rest.remove_prefix(1)) {
      digits = 10 * digits + (rest[0] - '0');
      scale *= 10;
    }
    return digits / scale;
  }

  std::optional<int> take_date() {
    int day = take_number(4);
    const std::string_view separator = rest.substr(0, 1);
    if (day < 0 || !take_one_of("-./")) return std::nullopt;
    int month = take_month();
    if (month < 0 || !take_one_of(separator)) return std::nullopt;
    int year = take_number(4);
    if (day > 31) std::swap(day, year);
    if (month > 12) std::swap(day, month);
    if (day < 0 || year < 0 || day > 31) return std::nullopt;
    const auto date = std::chrono::year(year < 100 ? 2000 + year : year) / month / day;
    if (!date.ok()) return std::nullopt;
    return static_cast<int>(std::chrono::sys_days(date).time_since_epoch().count());
  }

  /// In seconds ahead of UTC.
  int take_zone() {
    if (rest == "Z" || rest == "UTC" || rest == "GMT") rest = {};
    const int sign = rest.starts_with('-') ? -1 : 1;
    if (!take_one_of("+-")) return 0;
    const int hours = std::max(take_number(2), 0);
    take_one_of(":");
    return sign * 60 * (60 * hours + std::max(take_number(2), 0));
  }

  std::optional<double> take_time() {
    int hours = take_number(3);
    if (hours < 0 || !take_one_of(":")) return std::nullopt;
    int minutes = take_number(2);
    int seconds = 0;
    if (take_one_of(":")) {
      seconds = take_number(2);
    } else if (rest.starts_with('.') || rest.starts_with(',')) {  // a spreadsheet's 03:05.1
      seconds = std::exchange(minutes, std::exchange(hours, 0));
    }
    if (minutes < 0 || minutes > 59 || seconds < 0 || seconds > 60) return std::nullopt;
    const double fraction = take_one_of(".,:") ? take_fraction() : 0;
    take_one_of(" ");
    if (rest.size() == 2 && (rest[1] == 'M' || rest[1] == 'm')) {
      hours = hours % 12 + (rest[0] == 'P' || rest[0] == 'p' ? 12 : 0);
      rest = {};
    }
    return 3600 * hours + 60 * minutes + seconds - take_zone() + fraction;
  }
};

}  // namespace

std::optional<ClockTime> parse_clock(std::string_view text) {
  ClockScanner scanner{text};
  ClockTime time{scanner.take_date(), {}};
  if (time.day && scanner.rest.empty()) return time;
  if (!time.day) scanner.rest = text;
  while (time.day && scanner.take_one_of(" T_,")) continue;
  time.seconds = scanner.take_time();
  return time.seconds && scanner.rest.empty() ? std::optional(time) : std::nullopt;
}

std::string clock_text(double seconds) {
  using namespace std::chrono;
  const sys_time<milliseconds> time{milliseconds(std::llround(1000 * seconds))};
  const sys_days day = floor<days>(time);
  const year_month_day date = day;
  const hh_mm_ss clock(time - day);
  std::string of_day =
      fmt::format("{:02}:{:02}:{:02}.{:03}", clock.hours().count(), clock.minutes().count(),
                  clock.seconds().count(), clock.subseconds().count());
  if (date.year() <= 1970y) return of_day;
  return fmt::format("{}-{:02}-{:02} {}", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                     of_day);
}

}  // namespace viaduct::logger
