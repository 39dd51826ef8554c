// The distributions that an input may have.
#pragma once

#include <array>
#include <limits>
#include <string_view>
#include <vector>

namespace viaduct {

constexpr std::array<std::string_view, 6> distribution_names{"normal",  "lognormal", "gumbel",
                                                             "weibull", "uniform",   "triangular"};

/// The probability distribution of one random input, which may be truncated.
struct Distribution {
  enum class Kind { normal, lognormal, gumbel, weibull, uniform, triangular };
  static constexpr double unbounded = std::numeric_limits<double>::infinity();

  /// The first four kinds. Their moments are those of the value itself, before it is cut off.
  static Distribution with_moments(Kind kind, double mean, double sd, double low = -unbounded,
                                   double high = unbounded);
  static Distribution uniform(double low, double high);
  static Distribution triangular(double low, double mode, double high);

  /// The value that is as likely to be passed as this standard normal one.
  [[nodiscard]] double at(double z) const;
  /// The first terms of `at` in orthonormal Hermite polynomials, starting with its mean.
  [[nodiscard]] std::vector<double> hermite_series() const;
  /// With the cuts.
  [[nodiscard]] double expectation() const;
  [[nodiscard]] bool has_moments() const { return kind < Kind::uniform; }

  Kind kind = Kind::normal;
  double mean = 0, sd = 0;
  double low = -unbounded, high = unbounded, mode = 0;
  double shape = 0, scale = 0;  ///< Weibull's
  double below = 0, above = 0;  ///< the shares that are cut off

  void serialize(auto& archive) {
    archive(kind, mean, sd, low, high, mode, shape, scale, below, above);
  }
};

}  // namespace viaduct
