// The damping that the soil under the footings gives each mode.
#pragma once

#include <vector>

#include "bridge/decks/eigenmodes.hpp"
#include "bridge/decks/mesh.hpp"

namespace viaduct::bridge {

/// Each mode's damping ratio above the least of the deck's and the soil's.
std::vector<double> extra_damping_of(const Structure& structure, const Mesh& mesh,
                                     const Eigenmodes& modes);

}  // namespace viaduct::bridge
