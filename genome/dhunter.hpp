// The method of HPG-Dhunter (Fernández and others, BMC Bioinformatics 21, 2020).
#pragma once

#include "genome/search.hpp"

namespace viaduct {

DmrFinds find_as_dhunter(const Cohort& cohort, const DmrRules& rules);

}  // namespace viaduct
