// In plain words, why a comparison has no significant region.
#pragma once

#include "apps/methylation/report.hpp"

namespace viaduct::methylation {

/// Sentences, the main one first. There are none if the comparison has a region, or has no test.
std::vector<std::string> why_no_region(const DmrCase& input, const DmrOutcome& outcome,
                                       std::size_t comparison);

}  // namespace viaduct::methylation
