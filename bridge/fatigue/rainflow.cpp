// Rainflow counting.
#include "bridge/fatigue/rainflow.hpp"

#include <algorithm>
#include <cmath>

namespace viaduct::bridge {

// From the highest peak round to it again. A range is a cycle once the next is at least as large.
std::vector<float> rainflow_ranges(std::span<const float> history) {
  std::vector<float> ranges;
  if (history.empty()) return ranges;
  std::vector<float> open;
  const std::size_t highest = std::ranges::max_element(history) - history.begin();
  for (std::size_t i = 0; i <= history.size(); ++i) {
    const float value = history[(highest + i) % history.size()];
    if (!open.empty() && value == open.back()) continue;
    if (open.size() > 1 && (value > open.back()) == (open.back() > open.end()[-2])) open.pop_back();
    for (; open.size() > 1; open.resize(open.size() - 2)) {
      const float range = std::abs(open.back() - open.end()[-2]);
      if (std::abs(value - open.back()) < range) break;
      ranges.push_back(range);
    }
    open.push_back(value);
  }
  return ranges;
}

}  // namespace viaduct::bridge
