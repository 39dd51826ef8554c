// Haar's transform as a device takes it.
#pragma once

#include <cstdint>
#include <numbers>

namespace viaduct {

/// A device takes tiles of 4,096 values through all levels at once, so it reads memory only once.
constexpr int max_device_levels = 12;
constexpr std::int64_t haar_tile = 1 << max_device_levels;

/// The levels and the direction of a Haar wavelet transform.
/// Each level makes a sum (a + b)/√2 and a detail (a − b)/√2 of each pair of the sums before.
///
/// The signal's length n is a multiple of 2^levels. Its coefficients start with the last sums,
/// which are its approximation. The details of level l, if there are any, start at n/2^l.
struct HaarSteps {
  static constexpr double scale = std::numbers::sqrt2 / 2;

  int levels = 1;
  bool inverse = false, has_details = false;
};

}  // namespace viaduct
