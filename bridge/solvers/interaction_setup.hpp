// What one train of vehicles asks of a crossing of one bridge: its step, and its approach.
#pragma once

#include <optional>
#include <vector>

#include "bridge/decks/deck.hpp"
#include "bridge/model/study.hpp"
#include "bridge/model/track_layer.hpp"

namespace viaduct::bridge {

/// How an axle's load reaches the deck. The mean layer spreads it in every sample.
std::vector<LoadShare> load_shares(const Study& study);

Profile profile_of(const Study& study, std::int64_t sample);

/// The time step and the approach length for one train of vehicles on one bridge.
/// Its arguments must outlive it.
class InteractionSetup {
 public:
  /// Too many steps, or too short a profile, is an InputError.
  InteractionSetup(const Study& study, const BridgeSample& bridge, const Train& train);

  /// How far before the deck the first axle starts, in equilibrium on the profile.
  [[nodiscard]] double approach(Route route, double speed) const;
  /// How many steps of this length the far part of the approach may take as one.
  [[nodiscard]] int stride(double step, double speed) const;
  /// What a measured profile lacks of the length in which the vehicles would settle.
  [[nodiscard]] double missing_approach() const;

  std::vector<Suspension> suspensions;  ///< with the load factor
  std::optional<TrackLayer> layer;
  StepRule rule;

 private:
  /// How far a measured profile reaches before the deck on this route, or beyond it.
  [[nodiscard]] double room(Route route, bool beyond) const;
  void check_profile() const;

  const Study* study_;
  const BridgeSample* bridge_;
  const Train* train_;
  double settling_seconds_ = 0, reach_ = 0;
  double longest_stride_seconds_ = 1, cell_ = 0;
};

}  // namespace viaduct::bridge
