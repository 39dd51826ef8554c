// The history of one output channel in several crossings at once, and its turning points.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "compute/channel_sweep.hpp"

namespace viaduct {

/// A channel's value in each lane, row by row, and its extremes.
struct LaneHistory {
  std::vector<SpeedLanes> rows;
  SpeedLanes lows{}, highs{};
};

/// A channel is a weighted sum of the modes and a correction, times each lane's factor.
struct LaneChannel {
  std::span<const float> weights;      ///< of the modes
  std::span<const float> corrections;  ///< for each row of the forces
  SpeedLanes factors;
};

/// A free vibration has ended once its range is under the floor, or under this share of the whole
/// history's.
struct RingOut {
  float floor, share;
  std::size_t max_rows;
};

void host_lane_history(const LaneRecurrence& steps, const LaneChannel& channel, RingOut ring_out,
                       LaneHistory& history);

/// The peaks and valleys of each lane, from rest to rest. A reversal within its gate is passed
/// over.
using TurningPoints = std::array<std::vector<float>, speed_lanes>;
void host_turning_points(std::span<const SpeedLanes> rows, const SpeedLanes& gates,
                         TurningPoints& points);

}  // namespace viaduct
