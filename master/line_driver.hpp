// Runs the bridges of a line on the crew, each on one worker.
#pragma once

#include "master/case_run.hpp"

namespace viaduct {

/// Of the bridges that are done, by their rows. A checkpoint stores it.
using Appraisals = std::map<std::uint64_t, Appraisal>;

std::string drive(const LineCase& input, CaseRun& run);

}  // namespace viaduct
