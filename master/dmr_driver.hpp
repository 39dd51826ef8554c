// Reads the samples of a methylation case, has its chromosomes searched, and writes the regions.
#pragma once

#include "master/case_run.hpp"

namespace viaduct {

std::string drive(const DmrCase& input, CaseRun& run);

}  // namespace viaduct
