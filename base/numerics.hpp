// Small pieces of arithmetic that several parts need.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numbers>
#include <span>

namespace viaduct {

/// As a circular frequency.
constexpr double two_pi = 2 * std::numbers::pi;

/// Of those between these rising ends, the interval that holds x, or the nearest.
inline std::size_t interval_at(std::span<const double> ends, double x) {
  return std::upper_bound(ends.begin() + 1, ends.end() - 1, x) - ends.begin() - 1;
}

/// A NaN counts as the larger, so that it cannot hide.
inline bool surpasses(float value, float peak) { return value > peak || std::isnan(value); }

}  // namespace viaduct
