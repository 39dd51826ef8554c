// Rails on pads, sleepers and ballast, as a wheel feels them.
#pragma once

#include <vector>

#include "bridge/model/curves.hpp"
#include "bridge/model/parameter.hpp"
#include "bridge/model/vehicle.hpp"

namespace viaduct::bridge {

/// A share of an axle's load, which reaches the deck so far from the axle.
struct LoadShare {
  double shift = 0, share = 1;
};

/// The track's flexibility between a wheel and the deck.
/// The rails are a beam on an elastic bed, bent under each axle as they would be at rest. That
/// leaves one mass on one spring, which travel with the axle (docs/method.md).
struct TrackLayer {
  explicit TrackLayer(const Properties& properties);

  /// By rising shift. The shares add up to 1.
  [[nodiscard]] std::vector<LoadShare> spread() const;

  double wave_number;  ///< of the rails' deflection
  double mass;
  Spring bed;
};

/// Each curve's weighted sum over the shares.
Curves spread_out(const Curves& curves, const std::vector<LoadShare>& shares);

}  // namespace viaduct::bridge
