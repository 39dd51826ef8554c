// The bridges at the edge of what a verdict covers. `given` holds the rows of any file of samples.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "bridge/decks/deck.hpp"

namespace viaduct::bridge {

/// The lowest and the highest value in the file, or those four standard deviations out.
std::pair<double, double> likely_range(const Study& study, std::span<const double> given,
                                       Parameter parameter);

Properties properties_of_row(const Study& study, std::span<const double> given, std::int64_t row);

/// A row of a file, solved with all its effects.
struct SolvedRow {
  std::int64_t number;
  Properties properties;
  BridgeSample bridge;
};

/// The rows with the lowest and the highest value of each column, of the stiffness and of the
/// frequency.
std::vector<SolvedRow> extreme_rows(const Study& study, const BridgeSample& mean,
                                    std::span<const double> given);

/// A bridge with its stiffnesses as far out as the target reaches. Absent if a file gives the
/// samples, or if no distribution changes them.
std::optional<Properties> most_flexible(const Study& study);

}  // namespace viaduct::bridge
