// Taylor, Bernoulli and Hermite series, by one formula.
//
// Each is an Appell sequence: exp(t x) = g(t) Σ P_n(x) tⁿ / n!, where 1 / g(t) = Σ a_k t^k. Cut off
// at degree m, it is Taylor's with the term in x^i weighted by 1 - g(t) Σ a_k t^k over k > m - i.
// t is 1, or the imaginary unit for cos and sin.
//
// Taylor has g = 1. Bernoulli has g = (e^t - 1) / t for exp, and for the others g = sinh(t) / t,
// whose polynomials 2ⁿ B_n((x + 1) / 2) are even or odd. Hermite has g = exp(t² / λ²). These uses
// of them are due to Defez, Ibáñez, Alonso and Sastre.
#include "algebra/series.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace viaduct {
namespace {

constexpr int terms_beyond = 40;  // after which no tail here has any weight

using LimitStateOptions = std::vector<long double>;

/// The terms of g(t), by their power of t.
LimitStateOptions generator(Function function, Expansion series, int highest_power) {
  LimitStateOptions g(highest_power + 2 * terms_beyond);
  const long double lambda_squared = 4.0L * highest_power;
  for (int k = 0; k < std::ssize(g); ++k) {
    const int half = k / 2;
    if (series == Expansion::bernoulli && (function == Function::exp || k % 2 == 0)) {
      g[k] = 1 / std::tgamma(k + 2.0L);
    } else if (series == Expansion::hermite && k % 2 == 0) {
      g[k] = std::pow(lambda_squared, -half) / std::tgamma(half + 1.0L);
    }
    if (is_circular(function) && half % 2 == 1) g[k] = -g[k];
  }
  g[0] = 1;
  return g;
}

/// For each j, g(t) times the terms of 1 / g(t) beyond j.
LimitStateOptions shortfalls(const LimitStateOptions& g) {
  LimitStateOptions a{1};
  while (a.size() < g.size())
    a.push_back(-std::inner_product(a.rbegin(), a.rend(), g.begin() + 1, 0.0L));
  LimitStateOptions tails(a.size());
  const long double value = std::reduce(g.rbegin(), g.rend());
  for (std::size_t j = a.size() - 1; j > 0; --j) tails[j - 1] = tails[j] + value * a[j];
  return tails;
}

}  // namespace

Approximant approximant(Function function, Expansion series, int degree) {
  const int step = power_of_x(function);
  const LimitStateOptions shortfall = shortfalls(generator(function, series, step * degree));
  Approximant p{function, {}, {}};
  for (int k = 0; k <= degree + terms_beyond; ++k) {
    const long double size = 1 / std::tgamma(step * k + (is_odd(function) ? 2.0L : 1.0L));
    const long double missing = k > degree ? 1 : shortfall[step * (degree - k)];
    const int sign = is_circular(function) && k % 2 == 1 ? -1 : 1;
    if (k <= degree) p.coefficients.push_back(static_cast<double>(sign * size * (1 - missing)));
    p.errors.push_back(static_cast<double>(size * std::abs(missing)));
  }
  return p;
}

void PowerBounds::add(int exponent, double norm) { known_.emplace_back(exponent, std::log2(norm)); }

std::optional<int> PowerBounds::halvings(const Approximant& p, Precision precision) const {
  const double rounding = epsilon_of(precision) / 2;
  if (p.errors.front() > rounding / 2) return std::nullopt;
  const std::vector<double> norms = bounds(p.errors.size());
  for (int count = min_halvings(p.function, std::ssize(p.coefficients) - 1);; ++count) {
    double error = 0;
    for (int k = 0; k < std::ssize(norms); ++k)
      error += std::exp2(std::log2(p.errors[k]) + norms[k] - power_of_x(p.function) * k * count);
    if (error <= rounding) return count;
  }
}

int PowerBounds::min_halvings(Function function, int degree) const {
  const double reach = function == Function::exp ? 2.5 : 3.5;  // of x
  const double size = bounds(degree + 2).back() / (degree + 1) / power_of_x(function);
  return static_cast<int>(std::max(0.0, std::ceil(size - std::log2(reach))));
}

std::vector<double> PowerBounds::bounds(std::size_t count) const {
  std::vector logarithms(count, std::numeric_limits<double>::infinity());
  logarithms[0] = 0;
  for (int k = 1; k < std::ssize(logarithms); ++k) {
    for (const auto& [exponent, norm] : known_) {
      if (exponent <= k) logarithms[k] = std::min(logarithms[k], logarithms[k - exponent] + norm);
    }
  }
  return logarithms;
}

}  // namespace viaduct
