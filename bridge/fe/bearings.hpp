// A model's bearings, as its modes' reactions show them, and the equilibrium of their forces.
#pragma once

#include "bridge/fe/solutions.hpp"

namespace viaduct::bridge {

/// The work of some forces in the rigid motions whose deflections are 1, x and y.
using Resultant = std::array<SolutionRow, 3>;

/// One bearing, or one end of a line of support.
struct Bearing {
  Vector3 point;
  std::vector<fe::Node> nodes;
  SolutionRow force;  ///< that presses on it
  /// The mean squares xx, xy and yy of the moment that it takes, over its force's, in m².
  std::array<double, 3> clamping{};
};

/// All of a model's supports.
struct Supports {
  std::vector<Bearing> bearings;  ///< along the first track, and then from right to left
  Resultant total;
  bool assumes_spacing = false;  ///< of two bearings that the model has as one support
  bool has_pairs = false;        ///< of bearings side by side, without which nothing takes a torque

  /// The forces to add at the bearings, so that a load at a point of a track is in equilibrium.
  /// `lack` is the resultant that the modes leave unbalanced. The nearest bearings take most of it,
  /// which is exact on a simply supported span. `carries` tells the bearings of that point's
  /// girder.
  [[nodiscard]] std::vector<double> balancing_forces(Vector3 point, Vector3 across,
                                                     std::array<double, 3> lack,
                                                     const std::vector<bool>& carries) const;
};

/// It has no bearings if the modes have no reactions. A lone support that holds the deck from
/// rolling stands for two bearings so far apart, or else under the rails.
Supports supports_of(const PlacedMesh& placed, const Solutions& solutions,
                     std::optional<double> bearing_spacing);

}  // namespace viaduct::bridge
