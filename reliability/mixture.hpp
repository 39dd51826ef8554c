// Mixtures of normal distributions, from which importance sampling draws.
#pragma once

#include "reliability/vectors.hpp"

namespace viaduct {

/// A point of the standard normal space, with the probability that it stands for.
struct WeightedPoint {
  Normals normals;
  double weight = 0;
};

/// A weighted sum of isotropic normal densities.
class Mixture {
 public:
  /// N(centre, spread² I)
  struct Component {
    Normals centre;
    double spread = 1, share = 0;
  };

  /// Shares count in proportion to their sum.
  void add(Component component);
  /// Two components: one of unit spread, and a wider one that bounds the weights where the limit
  /// curves back.
  void add_around(const Normals& centre, double share);
  /// Components that together imitate the standard normal distribution within a region, of which
  /// the points are a sample. Each part of the region that has a point gets some of the share. The
  /// `trend` is a direction of length 1 in which the region may lie, or zero.
  void add_fitted(std::span<const WeightedPoint> points, const Normals& trend, double share);

  /// The component whose part of (0, 1) holds `choice`.
  [[nodiscard]] const Component& pick(double choice) const;
  /// Its density over the standard normal one.
  [[nodiscard]] double density_ratio(const Normals& point) const;

 private:
  std::vector<Component> components_;
  std::vector<double> log_volumes_;  // of each, over that of a spread of 1
  double total_ = 0;                 // of the shares
};

}  // namespace viaduct
