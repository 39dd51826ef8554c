// The modal models of decks that another program has meshed.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "bridge/decks/readings.hpp"
#include "bridge/decks/sparse_system.hpp"
#include "bridge/model/interpolation.hpp"
#include "bridge/model/study.hpp"

namespace viaduct::bridge {

/// Frequencies are circular and rising, and the shapes on each track have unit modal mass.
ImportedDeck listed_deck(std::vector<double> frequencies, std::vector<Track> tracks);

/// The same with its sags. With no stiffness there are no forces, and deflections come from these
/// modes alone.
ImportedDeck deck_of_modes(const Structure& structure, std::vector<double> frequencies,
                           std::vector<Track> tracks);

/// Three or more points of a track, in rising order, and the unknown that is each one's deflection.
struct TrackNodes {
  std::vector<double> x;
  std::vector<int> unknowns;  ///< -1 where it is held
};

/// With the jumps and kinks that these modes show.
Knots knots_of(const TrackNodes& track, const Eigenmodes& modes);

/// The deflection along a track under each of some vectors of this order, which lie end to end.
Curves along(const TrackNodes& track, const Knots& knots, std::span<const double> vectors,
             std::size_t order);

/// The system must stand. It gets the modes that the study asks for, or else all that the code
/// wants of a bridge whose frequencies are `min_scale` times its own. `full` has its matrices, if
/// a full model is wanted.
ImportedDeck deck_of_matrices(const Study& study, const Structure& structure, double min_scale,
                              SparseSystem& system, std::span<const TrackNodes> tracks,
                              std::optional<FullModel> full);

/// Of the deck's lowest modes, with every effect that it gives.
ModalModel imported_model(const Structure& structure, std::shared_ptr<ImportedDeck> deck,
                          std::size_t count, const Readout& readout);

/// The places between the ends where the modes show a support: the track is far stiffer there than
/// in the spans on both sides.
std::vector<double> inner_supports(std::span<const double> frequencies, const Curves& shapes);

}  // namespace viaduct::bridge
