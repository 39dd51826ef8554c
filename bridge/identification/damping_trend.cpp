// Weighted regressions of the damping on the amplitude.
#include "bridge/identification/damping_trend.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>

namespace viaduct::bridge {
namespace {

struct LinePoint {
  double x;
  Uncertain y;
};

// Points that scatter by more than their errors widen the line's. Its level has that excess in
// full, as a further passage would.
FittedLine fit_line(std::span<const LinePoint> points) {
  FittedLine line;
  const auto sum = [&](const auto& term) {
    double total = 0;
    for (const auto [x, y] : points) total += term(x - line.centre, y.value) / (y.sd * y.sd);
    return total;
  };
  const double weights = sum([](double, double) { return 1; });
  line.centre = sum([](double x, double) { return x; }) / weights;
  const double spread = sum([](double x, double) { return x * x; });
  const double level = sum([](double, double y) { return y; }) / weights;
  const double slope = sum([](double x, double y) { return x * y; }) / spread;
  line.misfit = sum([=](double x, double y) { return std::pow(y - level - slope * x, 2); });
  const double variance = std::max(1.0, line.misfit / static_cast<double>(points.size() - 2));
  line.level = {
      level, std::sqrt((variance + (variance - 1) * static_cast<double>(points.size())) / weights)};
  line.slope = {slope, std::sqrt(variance / spread)};
  return line;
}

}  // namespace

// The points of one decay share their errors in part, so none is taken as surer than 3 %.
DampingTrend::DampingTrend(const IdentifiedMode& mode)
    : mean_{mode.damping_percent.value,
            std::hypot(mode.damping_percent.sd, mode.damping_scatter_percent)} {
  constexpr double least_error = 0.03, by_chance = 0.01;
  std::vector<LinePoint> logarithms;
  std::vector<LinePoint> inverses;
  for (const ModeObservation& observation : mode.counted()) {
    for (const auto& [amplitude, percent] : observation.points) {
      const double value = std::max(percent.value, percent.sd);
      const double error = std::hypot(percent.sd / observation.damping_percent.value, least_error);
      largest_ = std::max(largest_, amplitude);
      logarithms.push_back({std::log(amplitude), {std::log(value), error}});
      inverses.push_back({1 / amplitude, {value, error * value}});
    }
  }
  if (logarithms.size() < 3) return;
  power_ = fit_line(logarithms);
  if (!std::isfinite(power_.slope.value)) return;
  // A fall is the danger, so less proof is asked of it.
  const bool falls = power_.slope.value < 0;
  const boost::math::students_t chances(static_cast<double>(logarithms.size() + 2));
  if (2 * cdf(chances, -std::abs(power_.slope.value) / power_.slope.sd) >
      (falls ? 5 : 1) * by_chance)
    return;
  trend_ = falls ? Trend::falls : Trend::rises;
  if (const FittedLine line = fit_line(inverses);
      falls && line.misfit < power_.misfit && line.at(0).lower_bound() > 0)
    friction_ = line;
}

// Friction alone gives a damping in proportion to 1/A, and nothing falls faster.
Uncertain DampingTrend::at(double amplitude) const {
  constexpr double least_error = 0.03, most_error = 0.4;
  if (trend_ == Trend::none) return mean_;
  if (friction_) return friction_->at(1 / amplitude);
  FittedLine line = power_;
  line.slope.value = std::max(-1.0, line.slope.value);
  const auto [logarithm, error] =
      line.at(std::log(trend_ == Trend::rises ? std::min(amplitude, largest_) : amplitude));
  const double percent = std::exp(logarithm);
  return {percent, percent * std::clamp(error, least_error, most_error)};
}

}  // namespace viaduct::bridge
