// The method of HPG-Dhunter, for comparison with earlier work.
#pragma once

#include "apps/methylation/genome/search.hpp"

namespace viaduct::methylation {

DmrFinds find_as_dhunter(const Cohort& cohort, const DmrRules& rules);

}  // namespace viaduct::methylation
