// Lays out a train, a deck's modes and their crossings as a ride.
#pragma once

#include <cstddef>

#include "compute/ride.hpp"
#include "simulation/riding.hpp"

namespace viaduct {

class RideBuilder {
 public:
  RideBuilder(const Study& study, const ModalModel& model, const Train& train, Route route);

  void add_sample(const Dynamics& bridge, const Riding& riding, std::int64_t sample);
  /// A crossing of the last sample.
  [[nodiscard]] RideLane lane(const Dynamics& bridge, const Riding& riding, double speed) const;
  /// Keeps the deck and the train.
  void clear();

  Ride ride;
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

}  // namespace viaduct
