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

/// The top of the interval of the failures that were seen.
double sampled_high(const Estimate& estimate) {
  return estimate.probability > 0 ? Estimate{estimate.probability, estimate.worth}.interval().high
                                  : 0;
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
  for (const Estimate& part : parts) {
    sum.probability += part.probability;
    sum.worth += part.worth;
    variance += part.probability * (1 - part.probability) / part.worth;
  }
  const double mean = sum.probability / count;
  const Estimate all{mean, variance > 0 ? count * count * mean * (1 - mean) / variance : sum.worth};
  return all.allowing(parts.back().unseen());
}

Estimate Estimate::allowing(double missed) const {
  return {probability, worth, std::min(sampled_high(*this) + missed, 1.0)};
}

double Estimate::unseen() const { return std::max(interval().high - sampled_high(*this), 0.0); }

Estimate Estimate::widened(double unknown) const {
  return {probability, worth, std::min(interval().high + unknown, 1.0)};
}

Exceedance Estimate::interval() const {
  // The beta function fails far beyond this, where the ends only scale with the samples.
  constexpr double max_worth = 1e9;
  const double over = probability * worth;
  const double samples = std::min(worth, std::max(max_worth, 1e6 * over));
  Exceedance result{probability, 0, 1, {}};
  if (probability > 0)
    result.low = beta_quantile(over, samples - over + 1, tail) * (samples / worth);
  if (high) {
    result.high = *high;
  } else if (probability < 1) {
    result.high = beta_quantile(over + 1, samples - over, 1 - tail) * (samples / worth);
  }
  if (probability > 0 && probability < 1)
    result.reliability_index = 0 - normal_quantile(probability);
  return result;
}

Fragility tightened(Fragility fragility) {
  double bound = 1;
  for (std::size_t speed = fragility.size(); speed-- > 0;) {
    Estimate& own = fragility[speed];
    bound = std::min(bound, own.high ? *own.high : own.interval().high);
    own.high = std::max(bound, own.probability);
  }
  return fragility;
}

bool is_overruled(const Estimate& search, const Estimate& check) {
  return search.probability == 0 || check.probability > search.interval().high;
}

// Each counts by the failures that it is worth, and so by the inverse of its relative variance.
Estimate cross_checked(const Estimate& search, const Estimate& check) {
  if (is_overruled(search, check)) return check;
  if (search.interval().low > check.interval().high) return search;
  const double own = search.probability * search.worth;
  const double other = check.probability * check.worth;
  const double mean = (own * search.probability + other * check.probability) / (own + other);
  return Estimate{mean, (own + other) / mean}.allowing(check.unseen());
}

}  // namespace viaduct
