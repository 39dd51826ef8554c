// What beams and plates have beside their own elements: point masses, and footings on soil.
#pragma once

#include "bridge/decks/mesh.hpp"

namespace viaduct::bridge {

/// Each goes into the element under it, so that it counts in that element's weight and forces.
void add_point_masses(const Structure& structure, Mesh& mesh);

/// A new movement of a footing, with its spring and its inertia.
Dof add_soil_spring(const Footing& footing, const SoilSpring& spring, Mesh& mesh);

/// The stiffness of a bearing on a footing. A rigid one gives way by 1e-4 of what the soil does.
inline double stiffness_on(const SoilSpring& soil, double bearing) {
  return std::min(bearing, 1e4 * soil.stiffness);
}

}  // namespace viaduct::bridge
