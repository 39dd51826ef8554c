// A beam's first vertical bending, among its sway and its twisting.
#pragma once

#include <cstddef>

#include "bridge/decks/eigenmodes.hpp"
#include "bridge/decks/mesh.hpp"
#include "bridge/model/layout.hpp"

namespace viaduct::bridge {

/// The fundamental mode of the centre line, which twisting does not move.
std::size_t bending_mode(const Mesh& mesh, const Eigenmodes& modes);

/// Circular, of that mode.
double bending_frequency(const Structure& structure);

}  // namespace viaduct::bridge
