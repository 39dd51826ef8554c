// A mode's damping at an amplitude that its records may not reach.
#pragma once

#include "bridge/identification/modes.hpp"

namespace viaduct::bridge {

enum class Trend { none, rises, falls };

/// A mode's damping as a power of its amplitude, if the points show that it has one.
class DampingTrend {
 public:
  explicit DampingTrend(const IdentifiedMode& mode);

  [[nodiscard]] Trend trend() const { return trend_; }
  [[nodiscard]] double largest_amplitude() const { return largest_; }
  /// In percent. Beyond the largest amplitude, a fall goes on, but a rise does not.
  [[nodiscard]] Uncertain at(double amplitude) const;

 private:
  Uncertain mean_;
  Trend trend_ = Trend::none;
  double largest_ = 0;
  double centre_ = 0;        // of the logarithms of the amplitudes
  Uncertain level_, power_;  // the logarithm of the damping there, and its slope
};

}  // namespace viaduct::bridge
