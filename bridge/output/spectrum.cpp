// The amplitude spectrum of a history, by KISS FFT.
#include "bridge/output/spectrum.hpp"

#include <kissfft/kissfft.hh>

#include <bit>
#include <complex>

namespace viaduct::bridge {

// A crossing starts and ends near rest, so it needs no window. Zeros after it put enough
// frequencies on each peak to show its height.
Spectrum amplitude_spectrum(std::span<const float> values, double time_step, double highest_hz) {
  const std::size_t size = std::bit_ceil(3 * values.size());
  std::vector<float> padded(values.begin(), values.end());
  padded.resize(size);
  std::vector<std::complex<float>> transform(size / 2);
  kissfft<float>(size / 2, false).transform_real(padded.data(), transform.data());
  transform.front().imag(0);  // it held the last frequency's value

  Spectrum spectrum{1 / (static_cast<double>(size) * time_step), {}};
  for (std::size_t i = 0;
       i < transform.size() && static_cast<double>(i) * spectrum.step_hz <= highest_hz; ++i) {
    spectrum.amplitudes.push_back(2 * std::abs(transform[i]) / static_cast<float>(values.size()));
  }
  return spectrum;
}

}  // namespace viaduct::bridge
