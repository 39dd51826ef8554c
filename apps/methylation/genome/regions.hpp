// From the windows that differ to regions that end at their own sites.
#pragma once

#include "apps/methylation/genome/search.hpp"

namespace viaduct::methylation {

DmrFinds find_by_coverage(const DmrSearch& search, TransformDevice device);

}  // namespace viaduct::methylation
