// The probability of failure from weighted trials.
#pragma once

#include "reliability/estimate.hpp"
#include "reliability/limit_state.hpp"

namespace viaduct {

/// Sums over weighted trials, in memory that does not grow with them.
class WeightedFailures {
 public:
  explicit WeightedFailures(int speeds) : sums_(speeds + 1) {}

  void add(const Response& response, double weight);

  [[nodiscard]] std::int64_t trials() const { return std::llround(trials_); }
  /// The weights may share a factor that is itself in doubt, by this relative variance. Where no
  /// trial failed, the estimate is zero and bounds nothing.
  [[nodiscard]] Estimate estimate(int speed, double shared_variance = 0) const;
  /// Whether enough failures share the weight for their scatter to be trusted. The more dimensions
  /// there are, the likelier it is that heavier weights are still to come.
  [[nodiscard]] bool is_well_sampled(int speed, std::size_t dimensions) const;

 private:
  /// Of powers of the weights.
  struct Sums {
    double weights = 0, squares = 0, fourths = 0;
  };

  static Sums total(std::span<const Sums> parts);
  [[nodiscard]] Estimate mean_of(const Sums& sum, double shared_variance) const;

  std::vector<Sums> sums_;  // by onset
  double trials_ = 0;
};

}  // namespace viaduct
