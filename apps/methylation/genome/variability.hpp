// A window's difference, judged against the variation between replicates.
#pragma once

#include "apps/methylation/genome/windows.hpp"

namespace viaduct::methylation {

/// Student's t, with the window's own variance drawn towards that of all windows of its level, as
/// in limma.
struct ModeratedTest {
  ModeratedTest(const SiteWindow& window, const Variability& variability);

  /// The normal deviate with about the same p-value, which is quick to reckon.
  [[nodiscard]] double deviate() const;
  /// Two-sided.
  [[nodiscard]] double p_value() const;

  double variance = 1, freedom = 0, t = 0;
};

}  // namespace viaduct::methylation
