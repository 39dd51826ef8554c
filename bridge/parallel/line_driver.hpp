// Runs the bridges of a line on the rank pool, each on one worker.
#pragma once

#include "bridge/input/line_table.hpp"
#include "bridge/parallel/stored_names.hpp"
#include "master/case_run.hpp"

namespace viaduct::bridge {

/// Of the bridges that are done, by their rows. A checkpoint stores it.
using Appraisals = std::map<std::uint64_t, Appraisal>;

std::string drive(const LineCase& input, CaseRun& run);

}  // namespace viaduct::bridge
