// The table [solver]: a user's routine, and the numbers, arrays and files that it may ask for.
#pragma once

#include "bridge/input/bridge_case.hpp"
#include "formats/casefile/case_table.hpp"

namespace viaduct::bridge {

/// Comes before the samples, whose file may give the solver's parameters.
void read_solver(const CaseTable& root, BridgeCase& result);

}  // namespace viaduct::bridge
