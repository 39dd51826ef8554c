// Rainflow counting.
#pragma once

#include <span>
#include <vector>

namespace viaduct::bridge {

/// The range of each cycle of a history that comes again and again, as a train's does. So every
/// cycle is closed, and none counts as a half (ASTM E1049, for repeating histories).
std::vector<float> rainflow_ranges(std::span<const float> history);

}  // namespace viaduct::bridge
