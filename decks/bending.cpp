// A beam's first vertical bending, among its sway and its twisting.
#include "decks/bending.hpp"

#include "compute/sweep.hpp"
#include "decks/bands.hpp"
#include "decks/beam.hpp"

namespace viaduct {
namespace {

double square_frequency(Structure structure) {
  structure.axial = structure.skew = 0;
  for (Stretch& stretch : structure.stretches) stretch.section.torsion = 0;
  return beam_frequency(structure, 1);
}

}  // namespace

double beam_frequency(const Structure& structure, int mode) {
  return Bands(mesh_beam(structure, mode, std::nullopt)).frequency(mode);
}

// Skew raises the bending's frequency, but for a little where a twisting mode lies just above it.
std::size_t modes_below_bending(const Structure& structure) {
  const double square = square_frequency(structure);
  int mode = 1;
  double frequency = beam_frequency(structure, mode);
  while (frequency < 0.95 * square && mode < most_modes)
    frequency = beam_frequency(structure, ++mode);
  const bool next_is_nearer = frequency < 0.999 * square &&
                              beam_frequency(structure, mode + 1) - square < square - frequency;
  return next_is_nearer ? mode : mode - 1;
}

double bending_frequency(const Structure& structure) {
  if (structure.skew == 0) return square_frequency(structure);
  return beam_frequency(structure, static_cast<int>(modes_below_bending(structure)) + 1);
}

}  // namespace viaduct
