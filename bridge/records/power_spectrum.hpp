// The power at each frequency of a short signal, by KISS FFT.
#pragma once

#include <kissfft/kissfft.hh>

#include <complex>
#include <span>
#include <vector>

namespace viaduct::bridge {

/// A transform of one even size. Shorter signals are padded with zeros.
class PowerSpectrum {
 public:
  explicit PowerSpectrum(std::size_t size) : transform_(size / 2, false), size_(size) {}

  /// |X|² from 0 to below half the rate, in steps of the rate over the size.
  [[nodiscard]] std::vector<double> of(std::span<const float> values) const {
    std::vector<double> padded(values.begin(), values.end());
    padded.resize(size_);
    std::vector<std::complex<double>> lines(size_ / 2);
    transform_.transform_real(padded.data(), lines.data());
    lines.front().imag(0);  // it held the last frequency's value
    padded.resize(lines.size());
    for (std::size_t i = 0; i < lines.size(); ++i) padded[i] = std::norm(lines[i]);
    return padded;
  }

 private:
  kissfft<double> transform_;
  std::size_t size_;
};

}  // namespace viaduct::bridge
