// Butterworth's low-pass filter as a cascade of second-order sections, by the bilinear transform.
#include "bridge/records/filters.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace viaduct::bridge {
namespace {

/// A causal filter with its state. It starts as if its input had always been `level`.
class Butterworth {
 public:
  Butterworth(double cutoff_over_rate, double level) {
    const double k = std::tan(std::numbers::pi * cutoff_over_rate);
    for (int i = 0; Section & section : sections_) {
      const double damping = std::sin(std::numbers::pi * (2 * i++ + 1) / (4 * sections_.size()));
      const double a0 = 1 + 2 * damping * k + k * k;
      section = {k * k / a0, 2 * (k * k - 1) / a0, (1 - 2 * damping * k + k * k) / a0};
      section.next = (1 - section.gain) * level;
      section.later = (section.gain - section.a2) * level;
    }
  }

  double operator()(double value) {
    value += 1e-30;  // a decay would otherwise end among the slow subnormal numbers
    for (Section& section : sections_) {
      const double fed = section.gain * value;
      value = fed + section.next;
      section.next = (2 * fed + section.later) - section.a1 * value;
      section.later = fed - section.a2 * value;
    }
    return value;
  }

 private:
  /// H(z) = gain·(1 + 1/z)² / (1 + a1/z + a2/z²), in the transposed direct form.
  struct Section {
    double gain = 0, a1 = 0, a2 = 0;
    double next = 0, later = 0;
  };

  std::array<Section, 4> sections_;
};

}  // namespace

// The record is mirrored at both ends, for as long as the filter rings.
void low_pass(std::span<float> values, double rate_hz, double cutoff_hz) {
  const double ratio = cutoff_hz / rate_hz;
  if (ratio > 0.45 || values.size() < 2) return;
  const std::size_t margin =
      std::min(values.size() - 1, static_cast<std::size_t>(8 / std::min(ratio, 0.5 - ratio)));
  std::vector<float> after(values.rbegin() + 1, values.rbegin() + 1 + margin);

  Butterworth forwards(ratio, values[margin]);
  for (std::size_t i = margin; i > 0; --i) forwards(values[i]);
  for (float& value : values) value = static_cast<float>(forwards(value));
  for (float& value : after) value = static_cast<float>(forwards(value));

  Butterworth backwards(ratio, after.back());
  for (std::size_t i = margin; i-- > 0;) backwards(after[i]);
  for (std::size_t i = values.size(); i-- > 0;)
    values[i] = static_cast<float>(backwards(values[i]));
}

std::vector<float> decimated(std::span<const float> values, std::size_t factor) {
  std::vector<float> smooth(values.begin(), values.end());
  if (factor < 2) return smooth;
  low_pass(smooth, static_cast<double>(factor), 0.4);
  std::vector<float> kept((smooth.size() + factor - 1) / factor);
  for (std::size_t i = 0; i < kept.size(); ++i) kept[i] = smooth[i * factor];
  return kept;
}

}  // namespace viaduct::bridge
