// Supports as other programs leave them in their matrices.
#pragma once

#include <span>

#include "base/sparse_matrix.hpp"

namespace viaduct::bridge {

/// For an unknown that a constraint ties to several others, or to one with a factor.
constexpr int tied_unknown = -2;

/// Takes out of both lower triangles the rows of the identity that stand for supports, and
/// Lagrange's multipliers with one unknown for each of their constraints. The unknowns `on_track`
/// stay wherever there is a choice. Gives each old unknown's new number: -1 if it is held, or
/// `tied_unknown` if it is tied.
std::vector<int> eliminate_constraints(SparseMatrix& stiffness, SparseMatrix& mass,
                                       std::span<const int> on_track);

}  // namespace viaduct::bridge
