// A beam's first vertical bending, among its sway and its twisting.
#pragma once

#include <cstddef>

#include "decks/eigenmodes.hpp"
#include "decks/mesh.hpp"
#include "railway/bridge.hpp"

namespace viaduct {

/// Circular, and from a mesh that is no finer than this mode needs. Modes count from 1.
double beam_frequency(const Structure& structure, int mode);

/// The fundamental mode of the centre line, which twisting does not move.
std::size_t bending_mode(const Mesh& mesh, const Eigenmodes& modes);

struct Bending {
  std::size_t modes_below = 0;
  double frequency = 0;
};

Bending first_bending(const Structure& structure);
/// The same frequency, found sooner where nothing ties bending to twist or sway.
double bending_frequency(const Structure& structure);

}  // namespace viaduct
