// A weighted regression of the logarithm of the damping on that of the amplitude.
#include "bridge/identification/damping_trend.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>

namespace viaduct::bridge {

// The points of one decay share their errors in part, so each counts for no more than 3 %.
DampingTrend::DampingTrend(const IdentifiedMode& mode)
    : mean_{mode.damping_percent.value,
            std::hypot(mode.damping_percent.sd, mode.damping_scatter_percent)} {
  constexpr double least_error = 0.03, by_chance = 0.01;
  struct Point {
    double x, y, weight;
  };
  std::vector<Point> points;
  for (const ModeObservation& observation : mode.counted()) {
    for (const auto& [amplitude, percent] : observation.points) {
      largest_ = std::max(largest_, amplitude);
      points.push_back(
          {std::log(amplitude), std::log(std::max(percent.value, percent.sd)),
           std::pow(std::hypot(percent.sd / observation.damping_percent.value, least_error), -2)});
    }
  }
  if (points.size() < 3) return;
  const auto sum = [&](const auto& term) {
    double total = 0;
    for (const Point& point : points) total += point.weight * term(point.x - centre_, point.y);
    return total;
  };
  const double weights = sum([](double, double) { return 1; });
  centre_ = sum([](double x, double) { return x; }) / weights;
  const double spread = sum([](double x, double) { return x * x; });
  if (!(spread > 0)) return;
  const double level = sum([](double, double y) { return y; }) / weights;
  const double power = sum([](double x, double y) { return x * y; }) / spread;
  const auto freedom = static_cast<double>(points.size() - 2);
  const double variance = std::max(
      1.0, sum([=](double x, double y) { return std::pow(y - level - power * x, 2); }) / freedom);
  level_ = {level, std::max(std::sqrt(variance / weights), mode.damping_percent.sd / mean_.value)};
  power_ = {power, std::sqrt(variance / spread)};
  // A fall is the danger, so less proof is asked of it.
  const double chance = 2 * cdf(boost::math::students_t(freedom + 4), -std::abs(power) / power_.sd);
  if (chance < (power < 0 ? 5 : 1) * by_chance) trend_ = power < 0 ? Trend::falls : Trend::rises;
}

// Friction alone gives a damping in proportion to 1/amplitude, and nothing falls faster.
Uncertain DampingTrend::at(double amplitude) const {
  if (trend_ == Trend::none) return mean_;
  const double x =
      std::log(trend_ == Trend::rises ? std::min(amplitude, largest_) : amplitude) - centre_;
  const double percent = std::exp(level_.value + std::max(-1.0, power_.value) * x);
  return {percent, percent * std::min(0.4, std::hypot(level_.sd, power_.sd * x))};
}

}  // namespace viaduct::bridge
