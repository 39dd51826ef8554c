// The whole history of the modes in one crossing, where a sweep keeps only two peaks.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "bridge/decks/deck.hpp"
#include "bridge/solvers/force_table.hpp"
#include "compute/channel_scan.hpp"
#include "compute/sweep.hpp"

namespace viaduct::bridge {

/// Rows of one value for each mode, padded to whole fours.
struct ModalRows {
  /// Rows are searched in blocks, most of which their ranges rule out.
  static constexpr std::size_t block = ChannelScan::block;

  std::size_t rows = 0, width = 0;
  std::vector<float> values;
  std::vector<float> centres, radii;  ///< a row for each block: each mode's range

  [[nodiscard]] std::size_t blocks() const { return (rows + block - 1) / block; }
  /// Leaves the values undefined.
  void resize(std::size_t row_count, std::size_t modes);
};

/// The modal response of the normalised structure, with a row for each step of the grid.
struct Motion {
  Grid grid{};
  double time_step = 0;
  ModalRows displacements;
  /// Times the step squared. After the steps' rows come those of the table's corners.
  ModalRows accelerations;
};

/// By the sweep's own recurrence. The forces have weights of 1.
void trace(const BridgeSample& bridge, const ForceTable& forces, double step, double speed,
           Motion& motion);

/// From a solver's record, whose rows are so wide and start at the first axle's entry: the columns
/// from `first` on, each times its factor.
void replay(std::span<const float> record, std::size_t row_width, std::size_t first,
            std::span<const float> factors, ModalRows& rows);

/// The motion under a train that crawls, which has no accelerations. So many attachments follow
/// the modes, and give no force.
Motion crawl(const ModalModel& model, const ForceTable& forces, double step,
             std::size_t attachments);

}  // namespace viaduct::bridge
