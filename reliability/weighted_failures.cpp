// The probability of failure from weighted trials.
#include "reliability/weighted_failures.hpp"

namespace viaduct {

void WeightedFailures::add(const Response& response, double weight) {
  ++trials_;
  Sums& own = sums_[response.first_failing];
  own.weights += weight;
  own.squares += std::pow(weight, 2);
  own.fourths += std::pow(weight, 4);
}

WeightedFailures::Sums WeightedFailures::total(std::span<const Sums> parts) {
  Sums sum;
  for (const Sums& own : parts)
    sum = {sum.weights + own.weights, sum.squares + own.squares, sum.fourths + own.fourths};
  return sum;
}

// Weights may be all but equal, so the variance allows for two more that differ by their own size.
Estimate WeightedFailures::mean_of(const Sums& sum, double shared_variance) const {
  if (sum.fourths == 0) return {0, 1};
  const double mean = sum.weights / trials_;
  const double scatter =
      sum.squares - mean * sum.weights + 2 * std::pow(sum.squares / sum.weights, 2);
  return Estimate::with_variance(mean,
                                 scatter / (trials_ * trials_) + shared_variance * mean * mean,
                                 2 * sum.squares * sum.squares / sum.fourths + 2);
}

// Where most fail, the survivors are the rare event, and their weights scatter less.
Estimate WeightedFailures::estimate(int speed, double shared_variance) const {
  const Sums all = total(sums_);
  const Sums failing = total(std::span(sums_).first(speed + 1));
  if (all.weights == trials_ && all.squares == trials_) return {failing.weights / trials_, trials_};
  if (failing.weights <= trials_ / 2) return mean_of(failing, shared_variance);
  const Estimate surviving = mean_of(total(std::span(sums_).subspan(speed + 1)), shared_variance);
  if (surviving.probability * trials_ < 1) return {1, all.weights * all.weights / all.squares};
  return {1 - surviving.probability, surviving.worth};
}

bool WeightedFailures::is_well_sampled(int speed, std::size_t dimensions) const {
  const double min_failures = std::max(10.0, static_cast<double>(dimensions));
  const Sums failing = total(std::span(sums_).first(speed + 1));
  return failing.fourths > 0 && failing.weights * failing.weights >= min_failures * failing.squares;
}

}  // namespace viaduct
