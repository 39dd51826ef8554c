// Beams and portal frames as finite elements.
#pragma once

#include <optional>

#include "bridge/decks/mesh.hpp"
#include "bridge/model/structure.hpp"

namespace viaduct::bridge {

/// None of so many lowest modes has a shorter half wave along the deck.
double shortest_half_wave(const Structure& structure, int modes);

/// Fine enough for so many modes, unless the elements are counted.
Mesh mesh_beam(const Structure& given, int modes, std::optional<int> elements_per_span);

}  // namespace viaduct::bridge
