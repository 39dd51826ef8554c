// Runs the bridges of a line on the crew, each on one worker.
#pragma once

#include "master/case_run.hpp"

namespace viaduct {

std::string drive(const LineCase& input, CaseRun& run);

}  // namespace viaduct
