// The amplitudes of a signal by time and frequency, from Morlet's transform on one core.
#pragma once

#include <cstdint>
#include <span>

#include "base/time_frequency.hpp"
#include "compute/morlet.hpp"

namespace viaduct {

/// A sine of amplitude A reads A at its own frequency. Each column has the largest amplitude in its
/// time. It spans a power of two of samples, so a long signal gets from half of `columns` to all.
/// The signal is not empty, and the frequencies ascend, above 0 and up to half the rate.
Scalogram morlet_scalogram(std::span<const float> signal, double rate_hz,
                           std::span<const double> frequencies_hz, std::int64_t columns,
                           double cycles = Morlet::usual_cycles);

/// The same with amplitudes of 0, for a transform elsewhere to raise.
Scalogram blank_scalogram(std::int64_t samples, double rate_hz,
                          std::span<const double> frequencies_hz, std::int64_t columns,
                          double cycles);

/// That many, at equal ratios. A lone one is the lowest.
std::vector<double> geometric_frequencies(double lowest_hz, double highest_hz, int count);

std::vector<Morlet> morlet_wavelets(double rate_hz, std::span<const double> frequencies_hz,
                                    double cycles);

}  // namespace viaduct
