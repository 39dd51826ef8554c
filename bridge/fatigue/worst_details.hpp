// Each detail of a bridge, in the scenario that is worst for it.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "bridge/fatigue/life.hpp"

namespace viaduct::bridge {

/// It points into that scenario's study and results.
struct WorstDetail {
  std::string_view scenario;
  const Study* study;
  const FatigueDetail* detail;
  const DetailFatigue* found;
  std::span<const double> speeds_kmh;  ///< of its curves
  double within_tolerance;             ///< the largest `worst_total` of any scenario
};

/// Adds a scenario's details. Of two with one name, that which fails is kept, or else the shorter
/// life.
void keep_worse_details(std::string_view scenario, const Study& study,
                        const FatigueResults& results, std::vector<WorstDetail>& kept);

}  // namespace viaduct::bridge
