// Filters for measured accelerations, which shift nothing in time.
#pragma once

#include <span>
#include <vector>

namespace viaduct::bridge {

/// A Butterworth filter of order 8, run forwards and backwards. Its gain is 1/(1 + (f/f_c)^16):
/// 0.97 at 0.8·f_c, 0.5 at f_c and 0.03 at 1.25·f_c. It does nothing if f_c is over 0.45 of the
/// rate.
void low_pass(std::span<float> values, double rate_hz, double cutoff_hz);

/// The readings 0, factor, 2·factor and so on, after a low-pass filter at 0.4 of the new rate. Up
/// to 0.3 of the new rate, the gain is over 0.99 and aliases are under 0.0002.
std::vector<float> decimated(std::span<const float> values, std::size_t factor);

}  // namespace viaduct::bridge
