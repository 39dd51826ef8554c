// The ranges of some output channels over one crossing, evaluated only where they can matter.
//
// A channel is a weighted sum of the modes, plus a correction from a table. In a stage of the way,
// it differs from its static value by no more than the modes' swings allow. In a block of rows,
// a line near each mode bounds it more closely. Few of these bounds reach a peak.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "compute/modal_rows.hpp"

namespace viaduct {

/// Rows of channels: the least value of each, and the greatest.
struct ChannelRanges {
  std::vector<float> lows, highs;

  void assign(std::size_t size, float low, float high) {
    lows.assign(size + ModalRows::padding, low);
    highs.assign(size + ModalRows::padding, high);
  }
};

/// A moment between the rows of corrections, at which that of one channel is exact.
struct Passing {
  double place;  ///< in rows
  std::uint32_t channel;
  float correction;
};

/// All that is tabulated for some channels under one train. Each array is padded.
struct ChannelTable {
  static constexpr std::size_t group = 16;           ///< channels
  static constexpr std::size_t rows_per_stage = 16;  ///< of corrections

  std::size_t channels = 0, stride = 0;  ///< of each row of channels
  std::size_t modes = 0;
  std::vector<float> weights;      ///< a row for each mode
  std::vector<float> corrections;  ///< a row for each step of the train, or none
  std::size_t correction_rows = 0;
  std::vector<std::vector<Passing>> passings;  ///< of each group of channels, by rising place

  std::size_t stages = 1;                 ///< the last has no end, and no train
  ChannelRanges of_corrections, at_rest;  ///< a row for each stage
};

/// A group of channels in one block of rows, or in one stage.
struct ChannelPlace {
  std::size_t group = 0, part = 0;
};

/// The state of a search, which one scan leaves to the next.
struct ChannelScan {
  ChannelRanges known;                  ///< a value between these widens no range
  ChannelRanges found;                  ///< is widened by each value that is evaluated
  ChannelPlace lead;                    ///< the stage of the last peak, which is searched first
  std::vector<ChannelPlace> evaluated;  ///< blocks
};

/// Of each column in rows of this width. They include 0.
ChannelRanges host_column_ranges(std::span<const float> rows, std::size_t width);

/// Finds the table's stages and their ranges, but for its passings. The crawl and the corrections
/// go on with zeros to the last row of their last stage.
void host_bound_stages(const ModalRows& crawl, ChannelTable& table);

/// Finds the largest size of any channel, and every value beyond the known ranges.
void host_scan(const ChannelTable& table, const ModalRows& modal, RowMap map, ChannelScan& scan);

}  // namespace viaduct
