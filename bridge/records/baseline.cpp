// A channel's offset and drift, by local linear regression on its means over each second.
#include "bridge/records/baseline.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace viaduct::bridge {
namespace {

/// Weighted sums of the readings about a knot. The weight falls to 0 at the next knots, so that
/// vibration hardly leaks into the mean.
struct Knot {
  double weight = 0, sum = 0, squares = 0;

  [[nodiscard]] double mean() const { return sum / weight; }
  [[nodiscard]] double variance() const {
    return std::max(squares / weight - mean() * mean(), 0.0);
  }
};

std::vector<Knot> knots_of(std::span<const float> values, std::size_t spacing) {
  std::vector<Knot> knots((values.size() - 1) / spacing + 2);
  for (std::size_t k = 0; k + 1 < knots.size(); ++k) {
    Knot all;
    Knot later;
    for (std::size_t i = k * spacing; i < std::min((k + 1) * spacing, values.size()); ++i) {
      if (std::isnan(values[i])) continue;
      const double value = values[i];
      const auto place = static_cast<double>(i - k * spacing);
      all = {all.weight + 1, all.sum + value, all.squares + value * value};
      later = {later.weight + place, later.sum + place * value,
               later.squares + place * value * value};
    }
    const auto width = static_cast<double>(spacing);
    knots[k + 1] = {later.weight / width, later.sum / width, later.squares / width};
    knots[k].weight += all.weight - knots[k + 1].weight;
    knots[k].sum += all.sum - knots[k + 1].sum;
    knots[k].squares += all.squares - knots[k + 1].squares;
  }
  return knots;
}

/// How far each knot's mean can be trusted: less amid vibration, and much less where a gap or the
/// record's end cuts its window.
std::vector<double> trust_in(std::span<const Knot> knots, std::size_t spacing) {
  double loudest = 1e-20;
  for (const Knot& knot : knots) loudest = std::max(loudest, knot.weight > 0 ? knot.variance() : 0);
  std::vector<double> trust;
  trust.reserve(knots.size());
  for (const Knot& knot : knots) {
    const double share = knot.weight / static_cast<double>(spacing);
    trust.push_back(share < 0.05 ? 0 : std::pow(share, 6) / (knot.variance() + 1e-8 * loudest));
  }
  return trust;
}

/// The value at this knot of the line through its neighbours' means.
double local_line(std::span<const Knot> knots, std::span<const double> trust, std::size_t at) {
  constexpr double width = 2;    // of the Gaussian kernel, in knots
  constexpr double tail = 1e-4;  // by which it reaches from within a long passage to quiet knots
  constexpr std::size_t reach = 24;
  double s0 = 0, s1 = 0, s2 = 0, t0 = 0, t1 = 0;
  for (std::size_t k = at - std::min(at, reach); k < std::min(at + reach + 1, knots.size()); ++k) {
    if (trust[k] == 0) continue;
    const double x = static_cast<double>(k) - static_cast<double>(at);
    const double weight = trust[k] * (std::exp(-x * x / (2 * width * width)) + tail);
    s0 += weight;
    s1 += weight * x;
    s2 += weight * x * x;
    t0 += weight * knots[k].mean();
    t1 += weight * knots[k].mean() * x;
  }
  s2 += 0.01 * s0;  // so that the line through one knot is level
  return s0 > 0 ? (s2 * t0 - s1 * t1) / (s0 * s2 - s1 * s1) : 0;
}

}  // namespace

RemovedBaseline remove_baseline(std::span<float> values, double rate_hz) {
  const std::size_t spacing = std::min<std::size_t>(std::lround(rate_hz), values.size());
  const std::vector<Knot> knots = knots_of(values, spacing);
  const std::vector<double> trust = trust_in(knots, spacing);
  std::vector<double> baseline(knots.size());
  std::vector<double> levels;
  std::vector<double> variances;
  for (std::size_t k = 0; k < knots.size(); ++k) {
    baseline[k] = local_line(knots, trust, k);
    if (trust[k] == 0) continue;
    levels.push_back(baseline[k]);
    variances.push_back(knots[k].variance());
  }

  float peak = 0;
  for (std::size_t k = 0; k + 1 < knots.size(); ++k) {
    const double slope = (baseline[k + 1] - baseline[k]) / static_cast<double>(spacing);
    for (std::size_t i = k * spacing; i < std::min((k + 1) * spacing, values.size()); ++i) {
      const double level = baseline[k] + slope * static_cast<double>(i - k * spacing);
      values[i] = std::isnan(values[i]) ? 0 : static_cast<float>(values[i] - level);
      peak = std::max(peak, std::abs(values[i]));
    }
  }
  if (levels.empty()) return {0, 0, peak};
  std::ranges::sort(variances);
  const auto [lowest, highest] = std::ranges::minmax(levels);
  return {highest - lowest, std::sqrt(variances[variances.size() / 4]), peak};
}

}  // namespace viaduct::bridge
