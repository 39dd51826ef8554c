// Runs the bridges of a line on the rank pool, each on one worker.
#pragma once

#include "bridge/input/line_case.hpp"
#include "master/case_run.hpp"

namespace viaduct::bridge {

std::string drive(const LineCase& input, CaseRun& run);

}  // namespace viaduct::bridge
