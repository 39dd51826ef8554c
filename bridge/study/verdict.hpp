// The rule that turns a bridge's checks, its probability and its scope into a verdict.
#pragma once

#include "bridge/checks/appraisal.hpp"
#include "bridge/study/reliability_study.hpp"

namespace viaduct::bridge {

/// Where a probability decides, that which meets its target. `samples_kmh` is the speed up to which
/// every sample meets every check.
std::optional<double> passing_speed(const Study& study, const Reliability& reliability,
                                    std::optional<double> samples_kmh);

/// Given the checks, the scope and the samples' passing speed, fills in the verdict, what governs
/// it and the speed up to which it would pass. A study with a target is judged by its probability,
/// and by its samples only for the checks that the probability leaves out.
void decide(const Study& study, const Reliability& reliability, Appraisal& appraisal);

}  // namespace viaduct::bridge
