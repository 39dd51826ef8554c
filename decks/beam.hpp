// Beams and portal frames as finite elements.
#pragma once

#include <optional>

#include "decks/mesh.hpp"
#include "railway/structure.hpp"

namespace viaduct {

/// None of so many lowest modes has a shorter half wave along the deck.
double shortest_half_wave(const Structure& structure, int modes);

/// Fine enough for so many modes, unless the elements are counted.
Mesh mesh_beam(const Structure& given, int modes, std::optional<int> elements_per_span);

}  // namespace viaduct
