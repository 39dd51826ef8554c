// Runs the bridges of a line on the rank pool, each on one worker.
#pragma once

#include "bridge/input/line_case.hpp"
#include "bridge/line/bridge_record.hpp"
#include "master/case_run.hpp"

namespace viaduct::bridge {

/// One row as a worker needs it. Any fault is an InputError.
LineBridge line_bridge(const LineCase& input, std::size_t row);

std::string drive(const LineCase& input, CaseRun& run);

}  // namespace viaduct::bridge
