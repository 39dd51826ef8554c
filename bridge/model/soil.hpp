// The springs and dashpots of a rigid footing on an elastic half-space, by Pais and Kausel (1988).
#pragma once

#include "bridge/model/structure.hpp"

namespace viaduct::bridge {

/// A rectangular block: its sides along and across the track, how deep it lies, and its mass.
struct FootingBlock {
  double length, width, depth, mass;
};

/// Elastic soil that goes on without end.
struct HalfSpace {
  double shear_modulus, poisson, density;
};

/// The springs are the static ones. Only sliding and heaving have dashpots, and only if the soil
/// `radiates`: a rocking footing sends out few waves at a deck's frequencies.
Footing footing_on(const HalfSpace& soil, const FootingBlock& block, bool radiates);

}  // namespace viaduct::bridge
