// From a logger's time stamps to readings at an even rate.
#include "formats/records/time_base.hpp"

#include <algorithm>

#include "base/names.hpp"
#include "formats/records/clock.hpp"
#include "formats/records/stamp_fit.hpp"

namespace viaduct::logger {
namespace {

/// A logger's clock is much better than this, and the rates that it offers differ by more.
constexpr double rate_tolerance = 0.005;

bool agree(double one, double other) { return std::abs(one / other - 1) < rate_tolerance; }

/// A counter starts again when it is full, and a clock at midnight. 01/02 to 01/03 may be a day.
void unwrap(Stamps& stamps) {
  if (stamps.kind == Stamps::Kind::elapsed) return;
  double added = 0;
  for (std::size_t i = 1; i < stamps.values.size(); ++i) {
    const double rise = stamps.values[i] + added - stamps.values[i - 1];
    const double days = std::round(rise / seconds_per_day);
    const bool is_new_day =
        (days == -1 || std::abs(days) > 27) &&
        std::abs(rise - days * seconds_per_day) < (days == -1 ? seconds_per_day / 2 : 2);
    if (stamps.kind == Stamps::Kind::counter && rise < 0) added += 1 - rise;
    if (stamps.kind == Stamps::Kind::clock && is_new_day) added -= days * seconds_per_day;
    stamps.values[i] += added;
  }
}

void check_order(const LoggedFile& file, const StampFit& fit) {
  const std::vector<double>& stamps = file.stamps.values;
  for (std::size_t i = 0; i < stamps.size(); ++i) {
    if (!std::isfinite(stamps[i]))
      throw InputError("{}: the time is missing; fill it in, or remove the row", file.place_of(i));
    if (i == 0 || stamps[i] - stamps[i - 1] >= (fit.is_even ? -3 * fit.tick : 0)) continue;
    throw InputError(
        "{}: the time goes back here; sort the rows by time, or split the file at this row",
        file.place_of(i));
  }
  if (fit.step > 0) return;
  throw InputError(
      "{}: the time never changes; save it with more digits, or remove it and give rate_hz",
      file.place);
}

/// The size in seconds of the stamps' unit. With none stated, only one may give a likely rate.
double unit_of_stamps(const LoggedFile& file, double step, std::optional<double> rate_hz) {
  const Stamps& stamps = file.stamps;
  if (stamps.unit_s) return *stamps.unit_s;
  if (stamps.kind == Stamps::Kind::counter) return 1 / *rate_hz;
  const double first = stamps.values.front();
  // A spreadsheet counts days from 1900 and MATLAB from the year 0. Computers count from 1970.
  if (first > 2e4 && first < 1e6 && step < 2e-6) return seconds_per_day;
  for (const double unit : {1.0, 1e-3, 1e-6, 1e-9}) {
    if (rate_hz ? agree(1 / (step * unit), *rate_hz) : first * unit > 5e8 && first * unit < 5e9)
      return unit;
  }
  if (step >= 5e-5 && step <= 0.05) return 1;
  if (rate_hz && agree(step, 1)) return 1 / *rate_hz;
  throw InputError(
      "{}: the time rises in steps of {:.4g}, and has no unit; add the unit to its heading, as in "
      "\"time [ms]\", or give the right rate_hz",
      file.place, step);
}

/// The round rate, if the whole record cannot tell it from the fitted one.
double rounded_rate(double rate_hz, std::size_t rows) {
  const double round = std::round(rate_hz);
  return std::abs(rate_hz / round - 1) < std::min(0.25 / static_cast<double>(rows), 1e-4) + 1e-9
             ? round
             : rate_hz;
}

void check_rate(const LoggedFile& file, double rate_hz, std::optional<double> stated) {
  if (stated && !agree(rate_hz, *stated)) {
    throw InputError(
        "{}: its times give {:.6g} readings a second, but the rate is stated as {:g} Hz; correct "
        "the rate, or the unit of the times",
        file.place, rate_hz, *stated);
  }
  if (rate_hz >= lowest_rate_hz && rate_hz <= highest_rate_hz) return;
  throw InputError(
      "{}: it has {:.4g} readings a second, but a record needs from {:g} to {:g}; check the unit "
      "of its times",
      file.place, rate_hz, lowest_rate_hz, highest_rate_hz);
}

/// The runs' rows, with NaN for the readings that are missing between them.
std::vector<float> spread_out(std::span<const float> values, std::span<const Run> runs,
                              double step) {
  std::vector<float> even;
  even.reserve(static_cast<std::size_t>((runs.back().start - runs.front().start) / step) + 2 +
               runs.back().end - runs.back().begin);
  for (const Run& run : runs) {
    const double first = std::max(std::round((run.start - runs.front().start) / step), 0.0);
    even.resize(std::max(even.size(), static_cast<std::size_t>(first)), NAN);
    even.insert(even.end(), values.begin() + run.begin, values.begin() + run.end);
  }
  return even;
}

/// By cubic Hermite interpolation, which keeps a peak's height better than straight lines do.
std::vector<float> resampled(std::span<const float> values, std::span<const double> times,
                             double step) {
  constexpr double longest_bridged = 4;  // steps
  const auto slope_at = [&](std::size_t i) {
    const std::size_t before = i - (i > 0 ? 1 : 0);
    const std::size_t after = std::min(i + 1, times.size() - 1);
    return times[after] > times[before]
               ? (values[after] - values[before]) / (times[after] - times[before])
               : 0;
  };
  std::vector<float> even(static_cast<std::size_t>((times.back() - times.front()) / step) + 1, NAN);
  for (std::size_t k = 0, i = 0; k < even.size() && times.size() > 1; ++k) {
    const double time = times.front() + static_cast<double>(k) * step;
    while (i + 2 < times.size() && times[i + 1] <= time) ++i;
    const double width = times[i + 1] - times[i];
    if (width <= 0 || width > longest_bridged * step) continue;
    const double s = (time - times[i]) / width;
    const double rise = values[i + 1] - values[i];
    even[k] = static_cast<float>(
        values[i] + s * rise +
        s * (1 - s) *
            ((1 - s) * (width * slope_at(i) - rise) - s * (width * slope_at(i + 1) - rise)));
  }
  return even;
}

std::string start_text(const Stamps& stamps, std::size_t row, double unit_s) {
  constexpr double spreadsheet_1970 = 25'569, matlab_1970 = 719'529;  // in days
  const double value = stamps.values[row];
  double seconds = value * unit_s;
  if (unit_s == seconds_per_day && value > spreadsheet_1970)
    seconds -= unit_s * (value > matlab_1970 ? matlab_1970 : spreadsheet_1970);
  if (stamps.kind == Stamps::Kind::clock || (seconds > 5e8 && seconds < 5e9))
    return clock_text(seconds);
  return std::abs(seconds) < 0.01 ? "" : fmt::format("{:.3f} s", seconds);
}

/// Those between the logger's pauses.
std::vector<std::span<const Run>> sessions_of(const StampFit& fit, double longest_gap) {
  std::vector<std::span<const Run>> sessions;
  auto first = fit.runs.begin();
  for (auto run = first; run != fit.runs.end(); ++run) {
    const double end = run->start + fit.step * static_cast<double>(run->end - run->begin);
    if (run + 1 != fit.runs.end() && run[1].start - end <= longest_gap) continue;
    if (run->end - first->begin >= least_rows) sessions.emplace_back(first, run + 1);
    first = run + 1;
  }
  return sessions;
}

std::vector<EvenChannels> by_stamps(LoggedFile& file, std::optional<double> stated_rate_hz) {
  unwrap(file.stamps);
  const std::span<const double> stamps = file.stamps.values;
  const StampFit fit = fit_stamps(stamps);
  check_order(file, fit);
  const double unit_s = unit_of_stamps(file, fit.step, stated_rate_hz);
  const double rate_hz = rounded_rate(1 / (fit.step * unit_s), stamps.size());
  check_rate(file, rate_hz, stated_rate_hz);

  const auto sessions = sessions_of(fit, longest_gap_s / unit_s);
  std::vector<EvenChannels> parts;
  parts.reserve(sessions.size());
  double rows = 0;
  for (const std::span<const Run> runs : sessions) {
    const std::size_t first = runs.front().begin;
    rows += (stamps[runs.back().end - 1] - stamps[first]) / fit.step;
    parts.push_back({rate_hz, start_text(file.stamps, first, unit_s),
                     first == 0 ? 0 : (stamps[first] - stamps[first - 1]) * unit_s, !fit.is_even});
  }
  check_size(file.name, static_cast<std::size_t>(std::clamp(rows, 0.0, 1e15)),
             file.channels.size());
  for (Channel& channel : file.channels) {
    std::vector<float> values = std::exchange(channel.values, {});
    for (std::size_t i = 0; i < parts.size(); ++i) {
      const std::size_t begin = sessions[i].front().begin;
      const std::size_t count = sessions[i].back().end - begin;
      std::vector<float>& even = parts[i].channels.emplace_back(channel).values;
      if (!fit.is_even) {
        even = resampled(std::span(values).subspan(begin, count), stamps.subspan(begin, count),
                         fit.step);
      } else if (fit.runs.size() > 1) {
        even = spread_out(values, sessions[i], fit.step);
      } else {
        even.swap(values);
      }
    }
  }
  return parts;
}

}  // namespace

std::vector<EvenChannels> at_even_rate(LoggedFile file, std::optional<double> stated_rate_hz) {
  if (file.rows() < least_rows) {
    throw InputError("{}: it has only {} rows of readings; check that this is the right file",
                     file.place, file.rows());
  }
  if (file.rate_hz && stated_rate_hz && !agree(*file.rate_hz, *stated_rate_hz)) {
    throw InputError(
        "{}: it states a rate of {:g} Hz, but the case says {:g}; correct or remove rate_hz",
        file.name, *file.rate_hz, *stated_rate_hz);
  }
  if (!stated_rate_hz) stated_rate_hz = file.rate_hz;
  if (!stated_rate_hz && file.stamps.kind <= Stamps::Kind::counter) {
    throw InputError(
        "{}: it has no times and states no rate; add a column time_s, or give the rate in the "
        "case, as in rate_hz = 200",
        file.place);
  }
  if (stated_rate_hz) check_rate(file, *stated_rate_hz, {});
  if (file.stamps.kind != Stamps::Kind::none) return by_stamps(file, stated_rate_hz);
  std::vector<EvenChannels> whole;
  whole.push_back({*stated_rate_hz, {}, 0, false, std::move(file.channels)});
  return whole;
}

}  // namespace viaduct::logger
