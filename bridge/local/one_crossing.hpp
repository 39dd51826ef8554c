// One sample of a solved case, and one crossing of it at any speed.
#pragma once

#include "bridge/input/bridge_case.hpp"
#include "bridge/model/history.hpp"

namespace viaduct::bridge {

/// With all its effects. A sample that the case does not have is an InputError.
BridgeSample sample_of(const BridgeCase& input, std::int64_t sample);

/// A crossing as a user names it.
struct CrossingChoice {
  std::string train;  ///< one of the case's
  double speed_kmh = 0;
  std::int64_t sample = mean_sample;
  std::optional<double> x_m{};  ///< near which each effect is read, and not where it peaks
};

/// That crossing, step by step.
struct OneCrossing {
  OneCrossing(const BridgeCase& input, const CrossingChoice& choice);

  /// Throws if it did not converge, and so its history ends early.
  void require_whole() const;

  Study study;  ///< the case's, at that speed
  BridgeSample bridge;
  History history;
};

}  // namespace viaduct::bridge
