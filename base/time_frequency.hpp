// A signal's amplitudes by time and frequency, as a transform makes them and a report draws them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace viaduct {

/// Amplitudes in the signal's own unit, with a row for each frequency.
/// Column j stands for `column_samples` samples from j·column_samples on; the last may have fewer.
struct Scalogram {
  [[nodiscard]] std::int64_t columns() const { return (samples - 1) / column_samples + 1; }
  [[nodiscard]] std::span<const double> row(std::size_t index) const {
    return std::span(amplitudes).subspan(index * columns(), columns());
  }
  /// Makes the column of that sample at least this large.
  void raise(std::size_t row, std::int64_t sample, double amplitude) {
    double& largest = amplitudes[row * columns() + sample / column_samples];
    largest = std::max(largest, amplitude);
  }

  double rate_hz = 1;
  std::int64_t samples = 1, column_samples = 1;
  std::vector<double> frequencies_hz{};  ///< ascending
  std::vector<double> cone_s{};          ///< for each: how far from an end that end is felt
  std::vector<double> amplitudes{};      ///< row after row
};

}  // namespace viaduct
