// Upper bounds on the peaks of crossings, from the envelope of each mode alone.
//
// At a point x, |a| <= sum |phi_m(x)| A_m, where A_m is the envelope of mode m's acceleration. The
// displacement is at most that of the train at rest, plus sum |phi_m(x)| A_m / omega_m^2.
#pragma once

#include <vector>

#include "bridge/decks/deck.hpp"
#include "compute/modal_envelope.hpp"

namespace viaduct::bridge {

/// Bounds under one train on one route, for the normalised structure.
struct PeakBounds {
  SpeedLanes acceleration{}, displacement{};
  /// The most that the displacement can rise between two of the speeds, above both.
  SpeedLanes displacement_between{};
  float acceleration_between = 0;  ///< the same, as a share of the higher of the two
};

/// From a mode's envelope to the most that its displacement leaves the static one.
float flexibility(const ModalModel& model, std::size_t mode, double damping_ratio);

/// Bounds the peaks of one modal model under each of a study's trains, on each route.
class ModalBounds {
 public:
  ModalBounds(const Study& study, SharedModel model);

  /// The envelope of each mode's acceleration, by mode and then by forcing. The forcings go by
  /// route and then by train. The speeds are the normalised structure's, in a geometric series.
  [[nodiscard]] std::vector<SpeedLanes> envelopes(const SpeedLanes& speeds,
                                                  double damping_ratio) const;

  /// For each forcing, from those envelopes.
  [[nodiscard]] std::vector<PeakBounds> peaks(const SpeedLanes& speeds, double damping_ratio,
                                              const std::vector<SpeedLanes>& envelopes) const;
  /// The same for the most that the deck's motion adds to a load effect. Uplift is per permanent
  /// reaction.
  [[nodiscard]] std::vector<SpeedLanes> inertias(Effect effect, double damping_ratio,
                                                 const std::vector<SpeedLanes>& envelopes) const;

  [[nodiscard]] std::size_t forcings() const { return forcings_.size(); }

 private:
  /// For each forcing, the largest sum of the envelopes by any row of weights.
  [[nodiscard]] std::vector<SpeedLanes> largest_sums(
      std::span<const float> weights, const std::vector<SpeedLanes>& envelopes) const;
  void add_forcing(Forcing forcing, std::span<const float> forces,
                   std::span<const float> flexibilities);

  SharedModel model_;
  double step_;
  std::vector<Forcing> forcings_;
  std::vector<float> curvatures_;   // by forcing and mode: the largest |F''|
  std::vector<float> at_rest_;      // by forcing: the largest displacement at a crawl
  std::vector<float> group_sizes_;  // by group of points and mode: the largest |phi|
  std::vector<float> sizes_;        // by mode: the same at all points
};

}  // namespace viaduct::bridge
