// From the windows that differ to regions that end at their own sites.
#pragma once

#include "genome/search.hpp"

namespace viaduct {

DmrFinds find_by_coverage(const DmrSearch& search);

}  // namespace viaduct
