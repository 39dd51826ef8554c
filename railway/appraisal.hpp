// Whether a bridge passes, up to what speed, and what may be in doubt.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "railway/checks.hpp"
#include "railway/effect.hpp"

namespace viaduct {

struct Appraisal {
  Checks checks;
  std::map<Effect, Extreme> extremes;
  /// Every check is met at this speed and at all lower ones of the study. Absent: at none.
  std::optional<double> passing_kmh;
  double first_frequency_hz = 0;  ///< of the mean bridge
  std::int64_t exceeding = 0;     ///< the samples over the acceleration limit
  std::int64_t failed_crossings = 0;
  std::vector<std::string> warnings;

  [[nodiscard]] bool passed() const { return checks.governing().passed() && failed_crossings == 0; }

  /// Whether failed crossings are all that keeps it from passing.
  [[nodiscard]] bool is_open() const {
    return failed_crossings > 0 && checks.governing().utilisation() <= 1;
  }

  void serialize(auto& archive) {
    archive(checks, extremes, passing_kmh, first_frequency_hz, exceeding, failed_crossings,
            warnings);
  }
};

}  // namespace viaduct
