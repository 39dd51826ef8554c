// Importance sampling: trials drawn where failures lie, and weighted by how likely they really are.
#pragma once

#include "reliability/estimate.hpp"
#include "reliability/form.hpp"

namespace viaduct {

/// Sums over weighted trials, in memory that does not grow with them.
class WeightedFailures {
 public:
  explicit WeightedFailures(int speeds) : sums_(speeds) {}

  void add(const Response& response, double weight);
  /// The weights may share a factor that is itself in doubt, by this relative variance.
  [[nodiscard]] Fragility fragility(double shared_variance = 0) const;

 private:
  struct Sums {
    double weights = 0, squares = 0, fourths = 0;
  };

  std::vector<Sums> sums_;  // by onset
  std::int64_t trials_ = 0;
  bool is_plain_ = true;
  double heaviest_ = 0;
};

/// Around the design points. With none, or with a failure that is not rare, it is plain sampling.
Fragility sample_by_importance(const LimitState& state, std::span<const DesignPoint> points,
                               std::int64_t samples, std::uint64_t seed);

}  // namespace viaduct
