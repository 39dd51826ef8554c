// Curves through rows keep their jumps and kinks, and take no harm from rows that nearly coincide.
#include <catch2/catch.hpp>

#include <cmath>
#include <numbers>

#include "bridge/model/rounded_rows.hpp"

using namespace viaduct;
using namespace viaduct::bridge;

namespace {

/// The largest error of the curve through values with six decimals, away from one place.
double worst_error(const std::vector<double>& x, const std::vector<double>& exact_values,
                   double (*exact)(double), double avoided_within) {
  std::vector<double> values = exact_values;
  for (double& value : values) value = std::round(1e6 * value) / 1e6;
  const Curves curve = interpolate(find_knots(x, values), values);
  double worst = 0;
  for (int i = 0; i < 4000; ++i) {
    const double at = (i + 0.5) / 100;
    if (std::abs(at - 20) > avoided_within)
      worst = std::max(worst, std::abs(curve.value(0, at) - exact(at)));
  }
  return worst;
}

double wave(double x) { return std::sin(x * std::numbers::pi / 20); }
double stepped(double x) { return x <= 20 ? 0.3 + wave(x) : -0.5 * wave(x); }
double kinked(double x) { return std::abs(wave(x)); }

std::vector<double> values_of(double (*exact)(double), const std::vector<double>& x) {
  std::vector<double> values(x.size());
  std::ranges::transform(x, values.begin(), exact);
  return values;
}

std::vector<double> rows_every(double step, double from = 0, double to = 40) {
  std::vector<double> x;
  for (long i = 0; i <= std::lround((to - from) / step); ++i)
    x.push_back(from + static_cast<double>(i) * step);
  return x;
}

// Twenty rows to a half wave give 2e-5; a one-sided slope at a run's end gives a few times more.
constexpr double smooth_error = 2e-4;

}  // namespace

TEST_CASE("a jump is kept, whatever the gap between its rows") {
  const double step = GENERATE(1.0, 0.125);
  const double gap = GENERATE(0.0, 1e-6, 1e-3, 0.02, 0.1, 0.4);
  CAPTURE(step, gap);
  std::vector<double> x = rows_every(step, 0, 20);
  std::vector<double> values = values_of(stepped, x);
  for (const double at : rows_every(step, 20 + gap, 41)) {
    x.push_back(at);
    values.push_back(-0.5 * wave(at));
  }
  CHECK(worst_error(x, values, stepped, gap) < smooth_error);
}

TEST_CASE("a kink is kept, and rows in pairs give the curve of single ones") {
  const std::vector<double> even = rows_every(1);
  CHECK(worst_error(even, values_of(kinked, even), kinked, 0) < smooth_error);
  const double gap = GENERATE(1e-7, 1e-5, 1e-3, 0.05);
  std::vector<double> pairs;
  for (const double at : even) pairs.insert(pairs.end(), {at, at + gap});
  CHECK(worst_error(pairs, values_of(wave, pairs), wave, 0) < smooth_error);
  CHECK(find_knots(pairs, values_of(wave, pairs)).joints().empty());
}

TEST_CASE("close rows with few digits keep a shape's curvature, and exact ones all stay") {
  const std::vector<double> x = rows_every(GENERATE(0.002, 0.01, 0.1));
  const double scale = GENERATE(1e3, 1e4);
  std::vector<double> values = values_of(wave, x);
  CHECK(without_noise(smooth_knots(x), values).runs[0].rows.size() == x.size());
  for (double& value : values) value = std::round(scale * value) / scale;
  const Curves curve = interpolate(without_noise(find_knots(x, values), values), values);
  const double max_curvature = std::pow(std::numbers::pi / 20, 2);
  for (std::size_t piece = 0; piece < curve.pieces(); ++piece) {
    const double from = curve.breaks()[piece];
    const double length = curve.breaks()[piece + 1] - from;
    const Curves::Cubic cubic = curve.cubic(piece, 0);
    CHECK(evaluate(cubic, 0.5) == Approx(wave(from + length / 2)).margin(2 / scale));
    CHECK(2 * cubic[2] / (length * length) ==
          Approx(-max_curvature * wave(from)).margin(0.1 * max_curvature));
  }
}
