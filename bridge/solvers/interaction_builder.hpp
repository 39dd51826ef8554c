// Lays out a train, a deck's modes and their crossings as an interaction batch.
#pragma once

#include <cstddef>

#include "bridge/solvers/interaction_setup.hpp"
#include "compute/ride.hpp"

namespace viaduct::bridge {

/// Packs a train, a deck's modes and its samples into a batch for the interaction kernel.
class InteractionBuilder {
 public:
  InteractionBuilder(const Study& study, const ModalModel& model, const Train& train, Route route);

  void add_sample(const BridgeSample& bridge, const InteractionSetup& riding, std::int64_t sample);
  /// A crossing of the last sample.
  [[nodiscard]] RideLane lane(const BridgeSample& bridge, const InteractionSetup& riding,
                              double speed) const;
  /// Keeps the deck and the train.
  void clear();

  InteractionBatch ride;
  /// The kernel's peaks on the deck are to be multiplied by this.
  double largest_shape = 0;

 private:
  int append(const auto& values);
  void add_modes(const ModalModel& model);
  void add_pieces(const Curves& shapes);
  void add_profile(const PermanentWay& way, double entry);

  const Train* train_;
  Route route_;
  double mobility_;
  std::uint64_t seed_;
  std::optional<ProfileDrawer> drawer_;
  int samples_ = 0;
};

}  // namespace viaduct::bridge
