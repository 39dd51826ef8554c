// How the modes of a chain lie on its girders.
#pragma once

#include <vector>

#include "bridge/decks/eigenmodes.hpp"
#include "bridge/decks/mesh.hpp"

namespace viaduct::bridge {

/// The mass matrix of a part of the deck, in the modes' coordinates.
std::vector<double> mass_in_modes(const Mesh& mesh, DeckPart part, const Eigenmodes& modes);

/// Each girder's share of each mode's kinetic energy. A deck of one girder has none.
std::vector<std::vector<double>> shares_of_girders(const Structure& structure, const Mesh& mesh,
                                                   const Eigenmodes& modes);

/// Equal girders that are not joined have modes of one frequency, which a solver gives in any mix.
/// This puts each of those on one girder, in the girders' order.
void unmix_girders(const Structure& structure, const Mesh& mesh, Eigenmodes& modes);

}  // namespace viaduct::bridge
