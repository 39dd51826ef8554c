// The codes' simplified check of fatigue (EN 1993-2, 9.5, and EN 1992-2, annex NN).
#pragma once

#include <array>
#include <optional>

#include "bridge/fatigue/stress_gauge.hpp"

namespace viaduct::bridge {

/// λ·Φ·Δσ₇₁ ≤ Δσ_C / γ
struct LambdaCheck {
  std::array<double, 4> factors{};  ///< for the span, the tonnage, the years and a second track
  double lambda = 0;                ///< their product, up to the code's limit
  double phi = 1, lm71_range_mpa = 0, strength_mpa = 0;

  [[nodiscard]] double utilisation() const { return lambda * phi * lm71_range_mpa / strength_mpa; }
};

/// Absent for a user's own curve, and for a member of unknown length.
std::optional<LambdaCheck> lambda_check(const Study& study, const BridgeSample& bridge,
                                        const FatigueDetail& detail, const StressGauge& gauge,
                                        std::optional<double> determinant_length);

}  // namespace viaduct::bridge
