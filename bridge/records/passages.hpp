// Finding the passages of trains in a record.
#pragma once

#include "bridge/records/record.hpp"

namespace viaduct::bridge {

/// What counts as a passage.
struct PassageRules {
  double least_peak = 0.01;  ///< in m/s², at the sensor that vibrates most
  /// Whether a train started the logger, so that the whole record is one passage. If absent, the
  /// record shows it.
  std::optional<bool> is_triggered{};
};

/// In order. Each has its whole free decay, unless the next train cuts that short.
std::vector<ReadingRange> find_passages(const Record& record, const PassageRules& rules,
                                        int threads);

}  // namespace viaduct::bridge
