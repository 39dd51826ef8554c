// The readings of one channel that cannot be true: spikes, clipping, held values and gaps.
#pragma once

#include <span>
#include <vector>

#include "bridge/records/record.hpp"

namespace viaduct::bridge {

/// The changes from one reading to the next, apart from those that are 0.
struct StepSizes {
  float least = 0, mean = 0;
};
StepSizes step_sizes(std::span<const float> values);

/// Interpolates over one or a few readings that are far from those on both sides.
std::vector<ReadingRange> remove_spikes(std::span<float> values, float mean_step);

/// The readings at an end of the sensor's range, where that has cut off the peaks.
std::vector<ReadingRange> find_clipping(std::span<const float> values, float resolution);

/// Puts NaN where the logger repeats one value amid a lively signal. Clipping is not counted.
void blank_held_values(std::span<float> values, std::span<const ReadingRange> clipped,
                       float resolution);

/// The runs of NaN.
std::vector<ReadingRange> find_gaps(std::span<const float> values);

/// Fills the gap with a straight line, if it has a reading on each side.
bool interpolate_gap(std::span<float> values, ReadingRange gap);

}  // namespace viaduct::bridge
