// The even step behind a column of time stamps: parallel lines, fitted by least squares.
#include "formats/records/stamp_fit.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace viaduct::logger {
namespace {

using Times = std::span<const double>;

/// The median of some of the rises from one stamp to the next.
double usual_rise(Times stamps) {
  constexpr std::size_t enough = 100'000;
  std::vector<double> rises;
  for (std::size_t i = 1; i < stamps.size() && rises.size() < enough; ++i) {
    if (stamps[i] > stamps[i - 1]) rises.push_back(stamps[i] - stamps[i - 1]);
  }
  if (rises.empty()) return 0;
  const auto middle = rises.begin() + std::ssize(rises) / 2;
  std::ranges::nth_element(rises, middle);
  return *middle;
}

/// The mean rise, without the plain gaps.
double rough_step(Times stamps, double tick) {
  double sum = 0;
  double count = 0;
  for (std::size_t i = 1; i < stamps.size(); ++i) {
    const double rise = stamps[i] - stamps[i - 1];
    if (std::abs(rise) > 3.5 * tick) continue;
    sum += rise;
    ++count;
  }
  return sum / count;
}

/// After a gap the stamps stay late, but after one late stamp they return to their line.
bool stays_late(Times stamps, std::size_t row, double step) {
  constexpr std::size_t reach = 9;
  const auto median_lag = [&](std::size_t begin, std::size_t end) {
    std::array<double, reach> lags{};
    for (std::size_t i = begin; i < end; ++i)
      lags.at(i - begin) = stamps[i] - step * (static_cast<double>(i) - static_cast<double>(row));
    const std::span used = std::span(lags).first(end - begin);
    std::ranges::nth_element(used, used.begin() + std::ssize(used) / 2);
    return used[used.size() / 2];
  };
  return median_lag(row, std::min(row + reach, stamps.size())) -
             median_lag(row - std::min(row, reach), row) >
         0.75 * step;
}

/// Whether the rows before a rise made up for it by sharing a stamp. Times with six digits do so
/// only late in a long record.
bool is_rounding(Times before, double steps) {
  const Times last = before.last(
      static_cast<std::size_t>(std::min(3 * steps, static_cast<double>(before.size()))));
  std::size_t most = 0;
  for (std::size_t i = 1, shared = 0; i < last.size(); ++i) {
    shared = last[i] == last[i - 1] ? shared + 1 : 0;
    most = std::max(most, shared);
  }
  return most > 0 && steps < static_cast<double>(most) + 2.5;
}

std::vector<Run> find_runs(Times stamps, double step, double tick) {
  const double usual = std::max(step, tick);
  const bool are_shared = tick > 1.5 * step;
  std::vector<Run> runs(1);
  for (std::size_t i = 1; i < stamps.size(); ++i) {
    const double rise = stamps[i] - stamps[i - 1];
    if (rise > 1.5 * usual && !is_rounding(stamps.first(i), rise / step) &&
        (are_shared || stays_late(stamps, i, step))) {
      runs.back().end = i;
      runs.push_back({i});
    }
  }
  runs.back().end = stamps.size();
  return runs;
}

/// Calls `take(rows, time)`, both from the run's start. Of the rows that share a stamp, only the
/// first was read at that time.
template <class Take>
void for_each_fresh(Times stamps, const Run& run, const Take& take) {
  if (run.end == run.begin + 1 || stamps[run.begin + 1] != stamps[run.begin] ||
      stamps[run.end - 1] == stamps[run.begin])
    take(0.0, 0.0);
  for (std::size_t i = run.begin + 1; i < run.end; ++i) {
    if (stamps[i] != stamps[i - 1])
      take(static_cast<double>(i - run.begin), stamps[i] - stamps[run.begin]);
  }
}

void fit_lines(Times stamps, StampFit& fit) {
  std::vector<std::pair<double, double>> centres;
  centres.reserve(fit.runs.size());
  double variance = 0;
  double covariance = 0;
  for (const Run& run : fit.runs) {
    double count = 0;
    double rows = 0;
    double time = 0;
    for_each_fresh(stamps, run, [&](double x, double y) {
      ++count;
      rows += x;
      time += y;
    });
    const auto centre =
        centres.emplace_back(rows / std::max(count, 1.0), time / std::max(count, 1.0));
    for_each_fresh(stamps, run, [&](double x, double y) {
      variance += (x - centre.first) * (x - centre.first);
      covariance += (x - centre.first) * (y - centre.second);
    });
  }
  if (covariance > 0) fit.step = covariance / variance;
  for (std::size_t i = 0; Run & run : fit.runs) {
    const auto [rows, time] = centres[i++];
    run.start = stamps[run.begin] + time - fit.step * rows;
  }
}

/// Jitter cancels in a running mean of how far the stamps are from their line.
bool keeps_to_lines(Times stamps, const StampFit& fit) {
  constexpr double memory = 16;
  bool keeps = true;
  for (const Run& run : fit.runs) {
    double lag = 0;
    double last_rows = 0;
    for_each_fresh(stamps, run, [&](double rows, double time) {
      lag += (stamps[run.begin] - run.start + time - fit.step * rows - lag) / memory;
      const double shared_for = fit.step * (rows - std::exchange(last_rows, rows));
      keeps = keeps && std::abs(lag) < 1.5 * std::max({fit.step, fit.tick, shared_for});
    });
  }
  return keeps;
}

}  // namespace

StampFit fit_stamps(std::span<const double> stamps) {
  StampFit fit{.tick = usual_rise(stamps)};
  if (fit.tick == 0) return fit;
  fit.step = std::max(rough_step(stamps, fit.tick), 0.0);
  if (fit.step == 0) return fit;
  fit.runs = find_runs(stamps, fit.step, fit.tick);
  fit_lines(stamps, fit);
  fit.is_even = keeps_to_lines(stamps, fit);
  return fit;
}

}  // namespace viaduct::logger
