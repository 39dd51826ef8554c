// What has changed between two sets of records of one bridge.
#pragma once

#include <string_view>

#include "bridge/identification/modes.hpp"

namespace viaduct::bridge {

/// One figure of one mode, in the earlier set and in the present one.
struct ModeChange {
  std::size_t mode = 0;       ///< among the present ones
  std::string_view quantity;  ///< "frequency_hz", "damping_percent" or "shape"
  double earlier = 0, present = 0;
  double scatter = 0;    ///< the standard deviation of their difference, if nothing has changed
  std::string sensor{};  ///< at which a shape differs most

  /// Chance alone gives such a difference less than once in 100.
  [[nodiscard]] bool is_significant() const { return std::abs(present - earlier) > 2.58 * scatter; }
};

/// The modes that both sets show, and the frequencies of those that only one does.
struct SetComparison {
  std::vector<ModeChange> changes;
  std::vector<double> only_earlier_hz, only_present_hz;
};

SetComparison compare(const Identification& earlier, const Identification& present);

}  // namespace viaduct::bridge
