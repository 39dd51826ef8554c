// A probability that has been estimated, and how sure that is.
#include "reliability/estimate.hpp"

#include <boost/math/special_functions/beta.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "reliability/random.hpp"

namespace viaduct {
namespace {

constexpr double tail = 0.025;

double beta_quantile(double a, double b, double probability) {
  using namespace boost::math::policies;
  return boost::math::ibeta_inv(a, b, probability, make_policy(promote_double<false>()));
}

/// The square of Student's t over the normal's, at the interval's ends.
double doubt_of(double freedom) {
  const double share = beta_quantile(0.5, freedom / 2, 1 - 2 * tail);
  return freedom * share / (1 - share) / std::pow(normal_quantile(tail), 2);
}

}  // namespace

Estimate Estimate::counted(std::int64_t failing, std::int64_t samples) {
  return {static_cast<double>(failing) / static_cast<double>(samples),
          static_cast<double>(samples)};
}

Estimate Estimate::with_variance(double probability, double variance, double freedom) {
  if (probability >= 1) return {1, 1 / std::sqrt(variance)};
  return {probability, probability * (1 - probability) / (variance * doubt_of(freedom))};
}

// Scrambles may well all have the same count, so the variance allows for two that differ by one.
// With few failures the counts say little, and the samples are worth as many plain ones.
Estimate Estimate::scrambled(std::span<const std::int64_t> failing, std::int64_t samples) {
  const std::int64_t total = std::reduce(failing.begin(), failing.end());
  const Estimate plain = counted(total, samples);
  if (total == 0 || total == samples) return plain;
  const auto copies = static_cast<double>(failing.size());
  double variance = 2;
  for (const std::int64_t count : failing) {
    variance += std::pow(static_cast<double>(count) - static_cast<double>(total) / copies, 2) *
                copies / (copies - 1);
  }
  const Estimate own =
      with_variance(plain.probability, variance / (plain.worth * plain.worth), copies - 1);
  return own.worth > plain.worth ? own : plain;
}

Estimate Estimate::pooled(std::span<const Estimate> parts) {
  const auto count = static_cast<double>(parts.size());
  Estimate sum;
  double variance = 0;
  for (const auto [probability, worth] : parts) {
    sum.probability += probability;
    sum.worth += worth;
    variance += probability * (1 - probability) / worth;
  }
  const double mean = sum.probability / count;
  return {mean, variance > 0 ? count * count * mean * (1 - mean) / variance : sum.worth};
}

Exceedance Estimate::interval() const {
  // The beta function fails far beyond this, where the ends only scale with the samples.
  constexpr double most_worth = 1e9;
  const double over = probability * worth;
  const double samples = std::min(worth, std::max(most_worth, 1e6 * over));
  Exceedance result{probability, 0, 1, {}};
  if (probability > 0)
    result.low = beta_quantile(over, samples - over + 1, tail) * (samples / worth);
  if (probability < 1)
    result.high = beta_quantile(over + 1, samples - over, 1 - tail) * (samples / worth);
  if (probability > 0 && probability < 1)
    result.reliability_index = 0 - normal_quantile(probability);
  return result;
}

}  // namespace viaduct
