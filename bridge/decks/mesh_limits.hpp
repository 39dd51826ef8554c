// Limits that refuse a deck which could never be solved. Each names the key to change.
#pragma once

#include <cstddef>

#include "bridge/decks/eigenmodes.hpp"
#include "bridge/decks/mesh.hpp"
#include "bridge/model/study.hpp"
#include "compute/sweep.hpp"

namespace viaduct::bridge {

/// For a deck with over `max_modes` below the code's cut-off. The frequency is circular.
[[noreturn]] void refuse_mode_count(const Study& study, double first_frequency);

void check_mesh(const Study& study, int modes, std::size_t elements);
/// A segment may be so soft or heavy that it swings on its own, in far shorter waves than the deck.
void check_half_wave(const Study& study, const Structure& structure, int modes, double half_wave);

/// The most by which a relative error in each entry of a stiffness's lower triangle can change that
/// of the first mode, as a share: error |φ|'|K||φ| / φ'Kφ.
double rounding_share(const SparseMatrix& stiffness, const Eigenmodes& modes, double error);
constexpr double max_rounding_share = 0.02;
/// Gives the modes back, unless that of double precision is over the limit.
Eigenmodes checked_for_rounding(const Study& study, const Mesh& mesh, Eigenmodes modes);

void check_plate_size(const Study& study, double unknowns);

}  // namespace viaduct::bridge
