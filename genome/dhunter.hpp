// The method of HPG-Dhunter, for comparison with earlier work.
#pragma once

#include "genome/search.hpp"

namespace viaduct {

DmrFinds find_as_dhunter(const Cohort& cohort, const DmrRules& rules);

}  // namespace viaduct
