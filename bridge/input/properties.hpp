// The physical numbers of a case: each a constant or a distribution, or a list of those.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "bridge/input/case_keys.hpp"

namespace viaduct::bridge {

/// Adds one value to the study's mean, variables and origins.
void read_parameter(const CaseValue& value, Parameter parameter, Study& study);

/// A numeric key of a part. It is required if it has an example, and else may have a usual value.
struct PartKey {
  Property property;
  std::string_view example;
  std::optional<double> usual{};
};

/// Adds the numbers of a vehicle, a damper or the like, and gives its table for the other keys.
CaseTable read_part(const CaseValue& value, const std::vector<PartKey>& numbers,
                    std::vector<std::string_view> others, int part, Study& study);

/// A place across a deck that twists.
double read_offset(const CaseValue& value, const Study& study);

/// Adds those that the table gives. The layout has its model, spans and tracks by now.
void read_properties(const CaseTable& table, std::string_view name, Study& study);

}  // namespace viaduct::bridge
