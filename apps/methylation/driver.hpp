// Reads the samples of a methylation case, has its chromosomes searched, and writes the regions.
#pragma once

#include "master/case.hpp"

namespace viaduct::methylation {

CaseKind case_kind();

}  // namespace viaduct::methylation
