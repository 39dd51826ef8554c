// Haar's approximations of many signals at every level, on any device.
#include "apps/methylation/genome/haar_pyramid.hpp"

#include <algorithm>

namespace viaduct::methylation {

HaarPyramid::HaarPyramid(Stream& stream, std::size_t signals, std::size_t length, int levels)
    : stream_(&stream), length_(length) {
  for (int level = 0; level <= levels; ++level) {
    const std::size_t count = signals * (length >> level);
    levels_.push_back({std::vector<double>(count), stream.allocate(count * sizeof(double))});
  }
}

// The signals lie end to end, and no pair spans two of them.
void HaarPyramid::transform() {
  stream_->upload(levels_[0].values.data(), levels_[0].view());
  for (std::size_t level = 1; level < levels_.size(); ++level)
    stream_->haar({.levels = 1}, levels_[level - 1].view(), levels_[level].view());
  for (Level& level : std::span(levels_).subspan(1))
    stream_->download(level.view(), level.values.data());
  std::ranges::fill(levels_[0].values, 0);
}

}  // namespace viaduct::methylation
