// Haar's approximations of many signals at every level, on any device.
#pragma once

#include <span>
#include <vector>

#include "compute/stream.hpp"

namespace viaduct::methylation {

/// Where the transform of a search runs, and how much of it at a time.
struct TransformDevice {
  static constexpr std::size_t host_batch_bytes = 1 << 18;  ///< stays in the cache
  static constexpr std::size_t gpu_batch_bytes = 1 << 23;

  Stream* stream = nullptr;
  std::size_t batch_bytes = host_batch_bytes;
};

/// Signals of one length, side by side, and their approximations up to some level. Every device
/// adds the same pairs in the same order, and so gives the same bits.
class HaarPyramid {
 public:
  /// The length is a multiple of 2^levels. The stream must outlive it.
  HaarPyramid(Stream& stream, std::size_t signals, std::size_t length, int levels);

  /// Level 0 is the signal, which starts as zeros. Value i of level l is the sum of the 2^l values
  /// from i·2^l on, divided by √(2^l).
  [[nodiscard]] std::span<double> at(int level, std::size_t signal) {
    return std::span(levels_[level].values).subspan(signal * (length_ >> level), length_ >> level);
  }

  /// Makes all other levels from level 0, which it then fills with zeros.
  void transform();

 private:
  struct Level {
    std::vector<double> values;
    Memory memory;

    [[nodiscard]] View view() const { return {memory.get(), {std::ssize(values), 1}}; }
  };

  Stream* stream_;
  std::size_t length_;
  std::vector<Level> levels_;
};

}  // namespace viaduct::methylation
