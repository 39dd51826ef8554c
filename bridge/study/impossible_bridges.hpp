// The part of a study's distributions in which no bridge can exist, as where a damping is negative.
#pragma once

#include <string>

#include "bridge/model/study.hpp"

namespace viaduct::bridge {

/// Such a bridge cannot be simulated, so nothing shows that it is safe.
struct ImpossibleBridges {
  double probability = 0;
  std::string reason;  ///< of the likeliest one

  /// With what to do about them.
  [[nodiscard]] std::string text() const;
};

/// By importance sampling, which needs no simulation here. Every variable must have a distribution.
ImpossibleBridges find_impossible_bridges(const Study& study);

}  // namespace viaduct::bridge
