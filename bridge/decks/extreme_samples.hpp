// The bridges at the edge of what a verdict covers. `given` holds the rows of any file of samples.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <span>

#include "bridge/model/study.hpp"

namespace viaduct::bridge {

/// The lowest and the highest value in the file, or those four standard deviations out.
std::pair<double, double> likely_range(const Study& study, std::span<const double> given,
                                       Parameter parameter);

/// The rows with the lowest and the highest value of each column, of the stiffness and of the
/// frequency.
std::set<std::int64_t> extreme_rows(const Study& study, std::span<const double> given);
Properties properties_of_row(const Study& study, std::span<const double> given, std::int64_t row);

/// A bridge with its stiffnesses as far out as the target reaches. Absent if a file gives the
/// samples, or if no distribution changes them.
std::optional<Properties> most_flexible(const Study& study);

}  // namespace viaduct::bridge
