// The first-order reliability method: the likeliest points at which the limit is just reached.
#pragma once

#include "reliability/limit_state.hpp"

namespace viaduct {

/// A point of the limit that is nearer to the origin than those around it.
struct DesignPoint {
  Normals normals;
  double index = 0;  ///< its distance from the origin, which is negative if the origin fails
};

/// The nearest first. Those that add under a hundredth to its probability are left out, and there
/// is none if the limit lies beyond a distance of 8. It knows nothing of noise.
std::vector<DesignPoint> find_design_points(const LimitState& state, std::uint64_t seed);

}  // namespace viaduct
