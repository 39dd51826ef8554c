// Limits that refuse a deck which could never be solved.
#include "bridge/decks/mesh_limits.hpp"

#include <utility>

#include "base/error.hpp"

namespace viaduct::bridge {

void refuse_mode_count(const Study& study, double first_frequency) {
  if (study.layout.articulations.size() * code_least_modes > max_modes / 2) {
    throw InputError(
        "{}: the girders of this chain have over {} modes between them; keep three of each run of "
        "equal spans, or check each span as a bridge of a line",
        study.origins.modes, max_modes);
  }
  throw InputError(
      "{}: the deck's first frequency is {:.3g} Hz, and it has over {} modes below the code's "
      "cut-off; set modes in [analysis], or check the units of its stiffness and mass",
      study.origins.modes, first_frequency / two_pi, max_modes);
}

void check_mesh(const Study& study, int modes, std::size_t elements) {
  if (std::cmp_greater(elements, modes)) return;
  throw InputError("{}: {} elements cannot carry {} modes; raise elements_per_span",
                   study.origins.elements, elements, modes);
}

void check_half_wave(const Study& study, const Structure& structure, int modes, double half_wave) {
  constexpr double max_ratio = 30;
  if (max_ratio * half_wave * static_cast<double>(modes + 2 * structure.spans()) >
      structure.length())
    return;
  throw InputError(
      "{}: a segment is so soft or so heavy that it swings on its own, in waves of {:.2g} m; check "
      "its units, or make it stiffer",
      study.origins.modes, 2 * half_wave);
}

double rounding_share(const SparseMatrix& stiffness, const Eigenmodes& modes, double error) {
  const std::span<const double> shape = modes.vector(0);
  double sum = 0;
  for (std::size_t i = 0; i < stiffness.values.size(); ++i) {
    const int row = stiffness.rows[i];
    const int column = stiffness.columns[i];
    sum += (row == column ? 1 : 2) * std::abs(shape[row] * stiffness.values[i] * shape[column]);
  }
  return error * sum / (modes.frequencies[0] * modes.frequencies[0]);
}

Eigenmodes checked_for_rounding(const Study& study, const Mesh& mesh, Eigenmodes modes) {
  constexpr double error = std::numeric_limits<double>::epsilon() / 2;
  if (modes.count() > 0 &&
      rounding_share(matrices_of(mesh).first, modes, error) < max_rounding_share)
    return modes;
  throw InputError(
      "{}: the deck is nearly free to move, so that rounding would decide its modes; stiffen its "
      "softest support or segment, soften the stiffest part, or use fewer elements",
      study.origins.elements);
}

void check_plate_size(const Study& study, double unknowns) {
  constexpr double max_unknowns = 500'000;  // about 3 GB
  if (unknowns <= max_unknowns) return;
  throw InputError(
      "{}: the plate's mesh has {:.0f} degrees of freedom, and the limit is {:.0f}; set "
      "elements_per_span and elements_across lower",
      study.origins.elements, unknowns, max_unknowns);
}

}  // namespace viaduct::bridge
