// Reads one effect from the motions that one train causes, at any speed.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "bridge/model/modal_model.hpp"
#include "bridge/model/train.hpp"
#include "bridge/solvers/force_table.hpp"
#include "bridge/solvers/motion.hpp"
#include "compute/channel_scan.hpp"

namespace viaduct::bridge {

/// The largest magnitude of an effect, and the output channel that has it.
struct Reading {
  float size = 0;
  std::size_t channel = 0;
};

/// Recovers one effect at its output channels from the modes' motion.
/// An effect is the modes' part plus a static correction, which depends only on how far the train
/// has travelled. The correction is tabulated, and is exact at each moment when an axle passes a
/// kink or an end that moves, since an effect has its peak or its jump there.
class ChannelReader {
 public:
  /// Of accelerations, which have no static part.
  explicit ChannelReader(const OutputChannels& channels);
  /// Of an effect of the displacements. The forces of any attachments follow the modes in a
  /// motion's rows. No motion may have longer steps than the crawl.
  ChannelReader(const OutputChannels& channels, const Track& track, std::size_t track_number,
                const Passage& passage, const Train& train, const Motion& crawl);

  /// The rows must be enclosed. Any ranges, one for each channel, are widened to hold the values
  /// times `factor`.
  Reading largest(const ModalRows& modal, Grid grid, std::span<Range> ranges = {},
                  double factor = 1);
  /// Ranges that hold each channel's, in some crossings whose rows lie on this grid.
  [[nodiscard]] std::vector<LaneRange> sweep(const LaneRecurrence& steps, Grid grid) const {
    return host_sweep_channels(table_, steps, row_map(grid, grid_));
  }
  /// One channel's value in the first rows.
  [[nodiscard]] std::vector<float> history(const ModalRows& modal, Grid grid, std::size_t channel,
                                           std::size_t rows) const;
  /// Of each channel, during the crawl.
  [[nodiscard]] const std::vector<Range>& static_ranges() const { return static_ranges_; }

 private:
  /// A moment at which the correction of one channel is exact.
  struct Passing {
    double travelled;
    std::size_t channel;
    float correction;
  };

  void add_kinks(const Curves& lines, const Train& train, std::size_t channel, double distance,
                 bool jumps);
  void add_corners(const Curves& lines, const Passage& passage, const Train& train);
  void bound_stages(const ModalRows& crawl);
  void add_passings_to_stages(std::span<const float> modal_parts);
  /// Widens what has been found by the passings that lie in a block, or just before it.
  void evaluate_passings(const ModalRows& modal, Grid grid, ChannelPlace block);
  [[nodiscard]] float modal_part(const ModalRows& modal, std::size_t channel,
                                 std::size_t row) const;

  ChannelTable table_;
  Grid grid_{1};                                // of the crawl and the corrections
  std::vector<std::vector<Passing>> passings_;  // of each group of channels, by rising distance
  std::vector<Range> static_ranges_;
  ChannelScan scan_;
};

}  // namespace viaduct::bridge
