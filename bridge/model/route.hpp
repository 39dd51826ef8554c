// The ways over a bridge, and the symmetries that make two of them alike.
#pragma once

#include <cstddef>

namespace viaduct::bridge {

/// One way over the bridge. A crossing's peak is the largest that any of them gives.
struct Route {
  std::size_t track = 0;
  bool backwards = false;

  /// Its place among a bridge's routes. The second track's usual direction is backwards.
  [[nodiscard]] std::size_t rank() const { return 2 * track + (backwards == (track == 1) ? 0 : 1); }
};

/// Swaps a deck's two ends, its two sides, or both, which is half a turn in plan.
struct Mirror {
  bool of_ends = false, of_sides = false;

  [[nodiscard]] Route image(Route route, std::size_t tracks) const {
    return {of_sides ? tracks - 1 - route.track : route.track, route.backwards != of_ends};
  }
  void serialize(auto& archive) { archive(of_ends, of_sides); }
};

}  // namespace viaduct::bridge
