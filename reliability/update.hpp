// What one measurement does to independent standard normals.
#pragma once

#include "reliability/piecewise_normal.hpp"
#include "reliability/response_surface.hpp"
#include "reliability/triangular_map.hpp"

namespace viaduct {

/// A reading with a normal error.
struct Measurement {
  double value = 0, sd = 0;

  void serialize(auto& archive) { archive(value, sd); }
};

/// The Bayesian update of the inputs by one measurement. The posterior as a marginal density across
/// one direction, times a conditional density along it. However sharp the measurement is, the first
/// is smooth and can be tabulated. The second is integrated afresh on each point's own line.
struct Update {
  Measurement measured;
  ResponseSurface surface;
  Normals direction;                  ///< of length 1; empty if the tables are all
  Normals slopes;                     ///< of the normals of the surface's factors, along it
  std::vector<TriangularMap> across;  ///< in directions at right angles to it, and to each other

  /// The prior times the likelihood, along the line through a point that has no part in the
  /// direction. The point is given by the normals of all inputs, with their prior dependence.
  [[nodiscard]] PiecewiseNormal along(std::span<const double> foot) const;
  /// Those of the surface's factors.
  [[nodiscard]] Normals own_normals(std::span<const double> all) const;

  void serialize(auto& archive) { archive(measured, surface, direction, slopes, across); }
};

}  // namespace viaduct
