// The distributions that an input may have.
#include "reliability/distribution.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "reliability/bisection.hpp"
#include "reliability/random.hpp"

namespace viaduct {
namespace {

/// With all its digits in both tails.
double log_cdf(double z) { return z < 0 ? std::log(normal_cdf(z)) : std::log1p(-normal_cdf(-z)); }

double uncut(const Distribution& d, double z) {
  using enum Distribution::Kind;
  const double width = d.high - d.low;
  switch (d.kind) {
    case normal:
      return d.mean + d.sd * z;
    case lognormal: {
      const double variance = std::log1p((d.sd / d.mean) * (d.sd / d.mean));
      return d.mean * std::exp(std::sqrt(variance) * z - variance / 2);
    }
    case gumbel:
      return d.mean - d.sd * std::sqrt(6.0) / std::numbers::pi *
                          (std::numbers::egamma + std::log(-log_cdf(z)));
    case weibull:
      return d.scale * std::pow(-log_cdf(-z), 1 / d.shape);
    case uniform:
      return d.low + width * normal_cdf(z);
    case triangular:
      break;
  }
  if (width * normal_cdf(z) < d.mode - d.low)
    return d.low + std::sqrt(normal_cdf(z) * width * (d.mode - d.low));
  return d.high - std::sqrt(normal_cdf(-z) * width * (d.high - d.mode));
}

}  // namespace

Distribution Distribution::with_moments(Kind kind, double mean, double sd, double low,
                                        double high) {
  constexpr double farthest = 30;
  Distribution made{kind, mean, sd, low, high};
  if (kind == Kind::weibull) {
    const auto log_spread = [](double x) {
      return std::lgamma(1 + 2 * x) - 2 * std::lgamma(1 + x);
    };
    made.shape = 1 / where_reaches(log_spread, std::log1p(sd * sd / (mean * mean)), 0, 20);
    made.scale = mean / std::tgamma(1 + 1 / made.shape);
  }
  const auto value = [&](double z) { return uncut(made, z); };
  if (low > -unbounded) made.below = normal_cdf(where_reaches(value, low, -farthest, farthest));
  if (high < unbounded) made.above = normal_cdf(-where_reaches(value, high, -farthest, farthest));
  return made;
}

Distribution Distribution::uniform(double low, double high) {
  return {.kind = Kind::uniform, .mean = (low + high) / 2, .low = low, .high = high};
}

Distribution Distribution::triangular(double low, double mode, double high) {
  return {Kind::triangular, (low + mode + high) / 3, 0, low, high, mode};
}

double Distribution::at(double z) const {
  if (below + above > 0) {
    const double kept = 1 - below - above;
    const double under = below + kept * normal_cdf(z);
    z = under < 0.5 ? normal_quantile(under) : -normal_quantile(above + kept * normal_cdf(-z));
  }
  return std::clamp(uncut(*this, z), low, high);
}

// By the trapezium rule, which converges fastest of all on a bell.
std::vector<double> Distribution::hermite_series() const {
  constexpr int terms = 30;
  constexpr int steps = 240;
  constexpr double step = 1.0 / 16;
  std::vector<double> series(terms);
  for (int i = -steps; i <= steps; ++i) {
    const double z = i * step;
    double term = at(z) * step * std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi);
    double before = 0;
    for (int k = 0; k < terms; ++k) {
      series[k] += term;
      term = (z * term - std::sqrt(k) * std::exchange(before, term)) / std::sqrt(k + 1);
    }
  }
  return series;
}

double Distribution::expectation() const {
  return below + above > 0 ? hermite_series().front() : mean;
}

}  // namespace viaduct
