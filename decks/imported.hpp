// The modal models of decks that another program has meshed.
#pragma once

#include <vector>

#include "decks/readings.hpp"
#include "decks/sparse_modes.hpp"

namespace viaduct {

struct ImportedModes {
  std::vector<double> frequencies;    ///< circular, rising
  std::vector<double> extra_damping;  ///< as in a ModalModel
  std::vector<Curves> tracks;         ///< of unit modal mass
};

/// With no stiffness there are no forces, and no static correction.
ModalModel imported_model(const Structure& structure, ImportedModes modes, const Readout& readout);

/// Three or more points of a track, in rising order, and the unknown that is each one's deflection.
struct TrackNodes {
  std::vector<double> x;
  std::vector<int> unknowns;  ///< -1 where it is held
};

/// The system must stand. `full` has its matrices, if a full model is wanted.
ModalModel matrix_model(const Study& study, const Structure& structure, ModeChoice choice,
                        SparseSystem& system, std::span<const TrackNodes> tracks,
                        const Readout& readout, std::optional<FullModel> full);

}  // namespace viaduct
