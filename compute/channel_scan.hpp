// The ranges of some output channels over one crossing, evaluated only where they can matter.
//
// A channel is a weighted sum of the modes, plus a correction from a table. The range of each mode
// in a block of rows bounds it there, and few blocks' bounds reach a peak.
#pragma once

#include <cstddef>
#include <cstdint>

namespace viaduct {

/// The inputs and the results of one scan. Each array of channels has room for `group` values more.
struct ChannelScan {
  static constexpr std::size_t block = 16;  ///< rows
  static constexpr std::size_t group = 16;  ///< channels

  std::size_t channels, stride;  ///< of each row of channels
  std::size_t modes;
  const float* weights;  ///< a row of channels for each mode

  std::size_t rows, width;       ///< of the modal values
  const float* values;           ///< they have room for whole blocks
  const float *centres, *radii;  ///< a row of modes for each block

  const float* corrections;  ///< rows of channels, or null
  int correction_rows;
  double first_row, per_row;              ///< where a row of modal values lies among those
  const float *stage_lows, *stage_highs;  ///< rows of channels that bound the corrections
  const std::size_t* stages;  ///< a block lies in the stages that start at this and the next entry

  float floor;                            ///< a size up to this is no peak
  const float *known_lows, *known_highs;  ///< a value between these widens no range
  float *lows, *highs;                    ///< are widened by each value that is evaluated
  std::uint8_t* evaluated;                ///< is set for each group and block that is
};

void host_scan(const ChannelScan& scan);

}  // namespace viaduct
