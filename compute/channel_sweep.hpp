// Bounds on some output channels in several crossings at once, one in each vector lane.
//
// The modes' part of a channel is exact. Its correction is taken at the worst of each stage.
#pragma once

#include <vector>

#include "compute/channel_scan.hpp"
#include "compute/modal_envelope.hpp"

namespace viaduct {

/// As a `Recurrence`, for crossings that share a table of forces. Each array goes by mode.
struct LaneRecurrence {
  std::vector<SpeedLanes> gain, damping, stiffness;
  const float* forces;
  std::size_t force_width, force_rows, rows;
};

/// What one channel stays between, in each crossing.
struct LaneRange {
  SpeedLanes low{}, high{};
};

/// For each channel. The map leads from the crossings' rows to those of the corrections.
std::vector<LaneRange> host_sweep_channels(const ChannelTable& table, const LaneRecurrence& steps,
                                           RowMap map);

}  // namespace viaduct
