// Reads one effect from the motions that one train causes, at any speed.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "bridge/model/modal_model.hpp"
#include "bridge/model/train.hpp"
#include "bridge/solvers/axle_gaps.hpp"
#include "bridge/solvers/force_table.hpp"
#include "bridge/solvers/motion.hpp"
#include "compute/channel_scan.hpp"

namespace viaduct::bridge {

/// The largest magnitude of an effect, and the output channel that has it.
struct Reading {
  float size = 0;
  std::size_t channel = 0;
};

/// Of so many channels, whose values times `factor` lie in the ranges. With none, they are endless.
ChannelRanges known_ranges(std::size_t channels, std::span<const Range> ranges, double factor);
/// Its inverse.
void widen(std::span<Range> ranges, const ChannelRanges& found, double factor);

/// Where an axle is as it passes a kink of each channel's influence line: just after, and also just
/// before if the line jumps.
std::vector<AxleGaps::Place> kinks_of(const OutputChannels& channels, const Track& track,
                                      const Passage& passage);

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
                const Passage& passage, const Train& train, const AxleGaps& gaps,
                const Motion& crawl);

  /// The rows must be enclosed. Any ranges, one for each channel, are widened to hold the values
  /// times `factor`.
  Reading largest(const ModalRows& modal, Grid grid, std::span<Range> ranges = {},
                  double factor = 1);
  [[nodiscard]] const ChannelTable& table() const { return table_; }
  /// One channel's value in the first rows.
  [[nodiscard]] std::vector<float> history(const ModalRows& modal, Grid grid, std::size_t channel,
                                           std::size_t rows) const;

 private:
  /// For each axle, as it is so far along the way.
  void add_passings(const Curves& lines, const Train& train, const AxleGaps& gaps,
                    std::span<const AxleGaps::Place> kinks);
  void add_corners(const Curves& lines, const Passage& passage, const Train& train);
  void add_passings_to_stages(const ModalRows& crawl);
  /// Widens what has been found by the passings that lie in a block, or just before it.
  void evaluate_passings(const ModalRows& modal, Grid grid, ChannelPlace block);
  [[nodiscard]] float modal_part(const ModalRows& modal, std::size_t channel,
                                 std::size_t row) const;

  ChannelTable table_;
  Grid grid_{1};  // of the crawl and the corrections
  ChannelScan scan_;
};

}  // namespace viaduct::bridge
