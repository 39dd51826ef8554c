// How fast a train can run along a route whose bridges restrict it, and what each restriction
// costs.
#pragma once

#include <span>
#include <vector>

namespace viaduct::bridge {

/// How quickly a train changes its speed, in m/s². No source confirms the usual values.
struct Traction {
  double accelerating = 0.3, braking = 0.5;
};

/// One bridge under one train, in SI units. The line's speed holds halfway to its neighbours.
struct Restriction {
  double chainage = 0;  ///< of its middle
  double length = 0;    ///< its own and the train's
  double line_speed = 0, permitted_speed = 0;
};

/// The speed of the train's middle at one place. Its square is linear between two of these.
struct ProfilePoint {
  double chainage = 0, speed = 0;
};

/// A bridge at which the train runs at the permitted speed, and under the line's.
struct Bottleneck {
  std::size_t bridge = 0;
  double seconds_won = 0;    ///< if this one were cured
  double seconds_alone = 0;  ///< that it would cost if all others were cured
};

/// The fastest run in the direction of rising chainage.
struct SpeedProfile {
  std::vector<ProfilePoint>
      points;               ///< from line speed before the first bridge to that after the last
  double seconds_lost = 0;  ///< beside a run with no restriction
  std::vector<Bottleneck> bottlenecks;  ///< the dearest first
};

/// Of one or more bridges, by rising chainage.
SpeedProfile speed_profile(std::span<const Restriction> bridges, Traction traction);

}  // namespace viaduct::bridge
