// Reads one effect from the motions that one train causes, at any speed.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <cstdint>
#include "bridge/model/modal_model.hpp"
#include "bridge/model/train.hpp"
#include "bridge/solvers/force_table.hpp"
#include "bridge/solvers/motion.hpp"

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
  /// The forces of any attachments follow the modes in a motion's rows. `longest_step` is that of
  /// the motions to come, if it may be longer than a sweep's.
  ChannelReader(const ModalModel& model, const OutputChannels& channels, std::size_t track,
                const Passage& passage, const Train& train, double longest_step = 0);

  /// `grid` gives the place of each row, if there is a correction. Any ranges, one for each
  /// channel, are widened to hold the values times `factor`.
  Reading largest(const ModalRows& modal, Grid grid, std::span<Range> ranges = {},
                  double factor = 1);
  /// One channel's value in the first rows.
  [[nodiscard]] std::vector<float> history(const ModalRows& modal, Grid grid, std::size_t channel,
                                           std::size_t rows) const;

 private:
  struct Passing {
    double travelled;
    std::size_t channel;
    float correction;
  };

  struct Rows {
    std::vector<float> lows, highs;

    void assign(std::size_t size, float low, float high);
    /// Widens the row that starts at `at` by some rows of values.
    void widen(std::size_t at, const float* values, std::size_t rows, std::size_t stride);
  };

  void add_passings(const Curves& lines, const Train& train, std::size_t channel, double distance,
                    bool jumps);
  void bound_corrections();
  [[nodiscard]] std::size_t stage_at(double travelled) const;
  /// Widens what has been found, where a size may pass the floor or a value the known ranges.
  void scan(const ModalRows& modal, Grid grid, float floor);
  [[nodiscard]] float modal_part(const ModalRows& modal, std::size_t channel,
                                 std::size_t row) const;
  [[nodiscard]] Reading largest_found() const;

  std::size_t modes_, channels_, stride_;
  std::vector<float> weights_;  // a row of channels for each mode
  Grid grid_{};
  std::vector<float> corrections_;  // a row of channels for each step of the grid
  int correction_rows_ = 0;
  std::vector<Passing> passings_;
  Rows stages_;  // the corrections' ranges: a row for each stage of the way
  std::size_t stage_count_ = 1;
  Rows known_, found_;  // one row each: the ranges before this search, and within it
  float last_peak_ = 0;
  std::vector<std::size_t> block_stages_;
  std::vector<std::uint8_t> evaluated_;
};

}  // namespace viaduct::bridge
