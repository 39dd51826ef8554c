// A mode's damping at an amplitude that its records may not reach.
#pragma once

#include "bridge/identification/modes.hpp"

namespace viaduct::bridge {

enum class Trend { none, rises, falls };

/// A straight line through weighted points.
struct FittedLine {
  double centre = 0;       ///< of their x
  Uncertain level, slope;  ///< at that centre
  double misfit = 0;       ///< the weighted sum of squares

  [[nodiscard]] Uncertain at(double x) const {
    return {level.value + slope.value * (x - centre),
            std::hypot(level.sd, slope.sd * (x - centre))};
  }
};

/// A mode's damping against its amplitude A, if the points show a trend. It is a power of A, or
/// ζ₀ + c/A as with friction, whichever fits better.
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
  FittedLine power_;                    // of the logarithms
  std::optional<FittedLine> friction_;  // against 1/A
};

}  // namespace viaduct::bridge
