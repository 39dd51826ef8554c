// A beam's first vertical bending, among its sway and its twisting.
#pragma once

#include <cstddef>

#include "decks/eigenmodes.hpp"
#include "decks/mesh.hpp"
#include "railway/bridge.hpp"

namespace viaduct {

/// The fundamental mode of the centre line, which twisting does not move.
std::size_t bending_mode(const Mesh& mesh, const Eigenmodes& modes);

/// Circular, of that mode.
double bending_frequency(const Structure& structure);

}  // namespace viaduct
