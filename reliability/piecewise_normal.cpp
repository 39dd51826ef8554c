// A density of one variable that is made of pieces of normal ones.
#include "reliability/piecewise_normal.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "reliability/random.hpp"

namespace viaduct {
namespace {

constexpr double deepest_score = -35;  // beyond it Φ(z) underflows, and is φ(z) / |z| to 0.1 %

double log_mills(double z) { return std::log(-z * std::sqrt(2 * std::numbers::pi)); }

double log_below(double z) {
  return z > deepest_score ? std::log(normal_cdf(z)) : -z * z / 2 - log_mills(z);
}

/// The inverse of `log_below`.
double score_of(double log_probability) {
  constexpr double almost_all = 1 - 1e-16;
  if (log_probability > log_below(deepest_score))
    return normal_quantile(std::min(std::exp(log_probability), almost_all));
  double z = deepest_score;
  for (int step = 0; step < 4; ++step) z = -std::sqrt(-2 * (log_probability + log_mills(z)));
  return z;
}

/// log(Φ(to) - Φ(from))
double log_between(double from, double to) {
  if (from > 0) return log_between(-to, -from);
  const double upper = log_below(to);
  return upper + std::log(-std::expm1(std::min(log_below(from) - upper, 0.0)));
}

/// The score under which lies this share of the normal probability between two others.
double score_within(double from, double to, double share) {
  if (from > 0) return -score_within(-to, -from, 1 - share);
  const double upper = log_below(to);
  const double part = std::lerp(std::exp(log_below(from) - upper), 1.0, share);
  return part > 0 ? std::clamp(score_of(upper + std::log(part)), from, to) : from;
}

}  // namespace

void PiecewiseNormal::add(double from, double to, double mean, double sd, double log_height) {
  Piece piece{mean, sd, (from - mean) / sd, (to - mean) / sd, 0};
  piece.log_mass = log_height + std::log(sd) + log_between(piece.from, piece.to);
  heaviest_ = std::max(heaviest_, piece.log_mass);
  pieces_.push_back(piece);
}

void PiecewiseNormal::add_log_likelihood(Node left, Node right) {
  const double slope = (right.value - left.value) / (right.at - left.at);
  add(left.at, right.at, slope, 1, left.value - slope * left.at + slope * slope / 2);
}

void PiecewiseNormal::add_misfit(Node left, Node right) {
  const double slope = (right.value - left.value) / (right.at - left.at);
  const double at_zero = left.value - slope * left.at;
  const double precision = 1 + slope * slope;
  add(left.at, right.at, -at_zero * slope / precision, 1 / std::sqrt(precision),
      -at_zero * at_zero / (2 * precision));
}

double PiecewiseNormal::log_mass() const {
  double sum = 0;
  for (const Piece& piece : pieces_) sum += std::exp(piece.log_mass - heaviest_);
  return heaviest_ + std::log(sum);
}

// Each tail is summed from its own end.
double PiecewiseNormal::at(double z) const {
  const double total = log_mass();
  double left = normal_cdf(std::max(-std::abs(z), deepest_score));
  for (std::size_t i = 0;; ++i) {
    const Piece& piece = pieces_[z <= 0 ? i : pieces_.size() - 1 - i];
    const double mass = std::exp(piece.log_mass - total);
    if (left <= mass || i + 1 == pieces_.size()) {
      const double share = std::min(left / mass, 1.0);
      return piece.mean + piece.sd * (z <= 0 ? score_within(piece.from, piece.to, share)
                                             : -score_within(-piece.to, -piece.from, share));
    }
    left -= mass;
  }
}

}  // namespace viaduct
