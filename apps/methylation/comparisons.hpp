// Sets the samples of a methylation case side by side, and tells where they do not meet.
#pragma once

#include "apps/methylation/report.hpp"

namespace viaduct::methylation {

/// Gives an outcome that has its genes its chromosomes, cohorts and warnings. A sample that has no
/// site in common with the other group is an InputError, unless the case chooses regions.
void gather_cohorts(const DmrCase& input, std::span<const Methylome> methylomes,
                    DmrOutcome& outcome);

}  // namespace viaduct::methylation
