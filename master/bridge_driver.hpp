// Runs one bridge study on the crew, from the first task to the last file.
#pragma once

#include "master/case_run.hpp"

namespace viaduct {

std::string drive(const BridgeCase& input, CaseRun& run);

}  // namespace viaduct
