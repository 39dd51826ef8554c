// The amplitudes of a signal by time and frequency.
#include "compute/scalogram.hpp"

#include <bit>
#include <cmath>

#include "compute/host_stream.hpp"

namespace viaduct {

Scalogram morlet_scalogram(std::span<const float> signal, double rate_hz,
                           std::span<const double> frequencies_hz, std::int64_t columns,
                           double cycles) {
  const Shape shape{std::ssize(signal), 1, Precision::float32};
  Scalogram result = blank_scalogram(shape.rows, rate_hz, frequencies_hz, columns, cycles);
  const std::vector<Morlet> wavelets = morlet_wavelets(rate_hz, frequencies_hz, cycles);
  const Morlet& lowest = wavelets.front();
  const std::int64_t each = result.column_samples;
  const auto stretch = static_cast<std::int64_t>(std::bit_ceil<std::uint64_t>(
      std::max({std::int64_t{1} << 16, 4 * lowest.halo(shape.precision), each})));
  const Tiling stretches{shape.whole(), stretch, 1};
  HostStream stream;
  for (std::int64_t i = 0; i < stretches.count(); ++i) {
    MorletWindow window(stream, lowest, shape, stretches[i], each);
    stream.upload(&signal[MorletWindow::needed(lowest, shape, stretches[i], each).row],
                  window.input());
    const View found = window.amplitudes(wavelets);
    for (std::int64_t row = 0; row < found.columns; ++row) {
      std::copy_n(found.column_range(row, row + 1).first<float>(), found.rows,
                  &result.amplitudes[row * result.columns() + stretches[i].row / each]);
    }
  }
  return result;
}

Scalogram blank_scalogram(std::int64_t samples, double rate_hz,
                          std::span<const double> frequencies_hz, std::int64_t columns,
                          double cycles) {
  const auto each =
      static_cast<std::int64_t>(std::bit_ceil<std::uint64_t>((samples - 1) / columns + 1));
  Scalogram blank{rate_hz, samples, each, {frequencies_hz.begin(), frequencies_hz.end()}};
  for (const Morlet& wavelet : morlet_wavelets(rate_hz, frequencies_hz, cycles))
    blank.cone_s.push_back(wavelet.cone() / rate_hz);
  blank.amplitudes.resize(frequencies_hz.size() * blank.columns());
  return blank;
}

std::vector<double> geometric_frequencies(double lowest_hz, double highest_hz, int count) {
  std::vector<double> frequencies(count, lowest_hz);
  for (int i = 1; i < count; ++i)
    frequencies[i] = highest_hz * std::pow(lowest_hz / highest_hz, 1 - i / (count - 1.0));
  return frequencies;
}

std::vector<Morlet> morlet_wavelets(double rate_hz, std::span<const double> frequencies_hz,
                                    double cycles) {
  std::vector<Morlet> wavelets;
  wavelets.reserve(frequencies_hz.size());
  for (const double frequency : frequencies_hz) wavelets.push_back({frequency / rate_hz, cycles});
  return wavelets;
}

}  // namespace viaduct
