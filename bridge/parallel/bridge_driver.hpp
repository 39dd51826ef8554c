// Runs one bridge study on the rank pool, from the first task to the last file.
#pragma once

#include "bridge/input/bridge_case.hpp"
#include "master/case_run.hpp"

namespace viaduct::bridge {

std::string drive(const BridgeCase& input, CaseRun& run);

}  // namespace viaduct::bridge
