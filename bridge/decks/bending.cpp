// A beam's first vertical bending, among its sway and its twisting.
#include "bridge/decks/bending.hpp"

#include <optional>
#include <utility>

#include "bridge/decks/bands.hpp"
#include "bridge/decks/beam.hpp"
#include "bridge/decks/readings.hpp"
#include "compute/sweep.hpp"

namespace viaduct::bridge {
namespace {

/// Circular, and from a mesh that is no finer than this mode needs. Modes count from 1.
double beam_frequency(const Structure& structure, int mode) {
  return Bands(mesh_beam(structure, mode, std::nullopt)).frequency(mode);
}

double square_frequency(Structure structure) {
  structure.axial = structure.skew = 0;
  for (Stretch& stretch : structure.stretches) stretch.section.torsion = 0;
  return beam_frequency(structure, 1);
}

double solved_frequency(const Structure& structure) {
  if (structure.skew == 0 && structure.axial == 0) return square_frequency(structure);
  constexpr double if_clamped = 2.3;  // the most that skew can raise it
  const double highest = square_frequency(structure) * (structure.skew == 0 ? 1.01 : if_clamped);
  int count = 2;
  while (count < max_modes && beam_frequency(structure, count + 1) < highest) ++count;
  const Mesh mesh = mesh_beam(structure, count, std::nullopt);
  const Eigenmodes modes = Bands(mesh).lowest(count);
  return modes.frequencies[bending_mode(mesh, modes)];
}

}  // namespace

std::size_t bending_mode(const Mesh& mesh, const Eigenmodes& modes) {
  return fundamental_mode(modes.frequencies,
                          deflections_along(mesh, {0}, modes.vectors).amplitudes());
}

// Each stage of a study has a cache of models, and each of those asks for the mean bridge's.
double bending_frequency(const Structure& structure) {
  thread_local std::optional<std::pair<Structure, double>> last;
  if (!last || last->first != structure) last = {structure, solved_frequency(structure)};
  return last->second;
}

}  // namespace viaduct::bridge
