// From a mesh and its modes to a modal model.
#pragma once

#include <optional>
#include <span>

#include "bridge/decks/deflections.hpp"
#include "bridge/decks/eigenmodes.hpp"
#include "bridge/decks/mesh.hpp"
#include "bridge/decks/readings.hpp"

namespace viaduct::bridge {

/// The deflection along a track, as the mean of its rails', under each of some vectors.
Curves along_track(const Mesh& mesh, double offset, std::span<const double> vectors);

/// Turns each mode so that its first lobe along these curves points down.
void orient(const Curves& shapes, Eigenmodes& modes);

/// A half wave that is not given is measured.
ModalModel reduce(const Structure& structure, const Mesh& mesh, Eigenmodes modes,
                  const Deflector& deflect, std::optional<double> half_wave,
                  const Readout& readout);

/// Adds the deflections, forces, rotations and twists that the readout asks for.
void add_mesh_effects(const Structure& structure, const Mesh& mesh, const Eigenmodes& modes,
                      const Deflector& deflect, const Readout& readout, ModalModel& model);

/// Of a beam's modes, the fundamental is that of its centre line, which twisting does not move.
ModeList list_modes(const Structure& structure, const Mesh& mesh, const Eigenmodes& modes);

}  // namespace viaduct::bridge
