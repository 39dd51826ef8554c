// The peaks and ranges of output channels in several crossings at once, one in each vector lane.
//
// The crossings share a table of forces, and so their trains are at one place in each row. Each
// block of rows meets the two bounds of a scan (channel_scan.hpp), and is then forgotten.
#pragma once

#include <span>
#include <vector>

#include "compute/channel_scan.hpp"
#include "compute/modal_envelope.hpp"

namespace viaduct {

/// As a `Recurrence`, for crossings that share a table of forces. Each array goes by mode.
struct LaneRecurrence {
  std::vector<SpeedLanes> gain, damping, stiffness;
  SpeedLanes to_acceleration;  ///< from the change in a step
  const float* forces;         ///< as in a `ForceTable`
  std::size_t force_width, force_rows, corners, rows;
};

/// What a sweep knows of one effect, and adds to.
struct ChannelSweep {
  const ChannelTable* table;
  bool of_accelerations;
  /// A channel's size is the larger of its high and its negated low, each times its weight here.
  ChannelRanges weights;
  ChannelRanges known;    ///< of each channel, in any crossing
  SpeedLanes peaks{};     ///< the largest size in each crossing; none below it is sought
  SpeedLanes channels{};  ///< which has that peak
};

/// The map leads from the crossings' rows to those of the corrections and of the crawl. The result
/// has, for each mode, the most that it leaves the crawl, if any effect is of the displacements.
std::vector<SpeedLanes> host_sweep_channels(const LaneRecurrence& steps, const ModalRows& crawl,
                                            RowMap map, std::span<ChannelSweep> sweeps);

}  // namespace viaduct
