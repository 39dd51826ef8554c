// Daubechies' orthonormal wavelets: their filters, and their transform on a device.
#pragma once

#include <span>
#include <vector>

#include "compute/stream.hpp"

namespace viaduct {

constexpr int max_vanishing_moments = 20;

/// The low-pass filter h of least phase with N vanishing moments, which has 2N taps. Haar's has N
/// = 1.
std::vector<double> daubechies_filter(int moments);
/// The high-pass filter g that mirrors it.
std::vector<double> quadrature_mirror(std::span<const double> low_pass);

/// As `Stream::haar`, but the coefficients always have room for the details.
///
/// A level makes the sums a(k) = Σ h(i) x(2k + i), and the details with g for h. The inverse gives
/// x(k + 2N − 2) at k. Values that would need any beyond the end of their level are undefined.
void daubechies(Stream& stream, std::span<const double> low_pass, HaarSteps steps,
                const View& signal, const View& coefficients);

}  // namespace viaduct
