// The table [solver]: a user's routine, and the numbers, arrays and files that it may ask for.
#pragma once

#include "cases/bridge_case.hpp"
#include "cases/case_table.hpp"

namespace viaduct {

/// Comes before the samples, whose file may give the solver's parameters.
void read_solver(const CaseTable& root, BridgeCase& result);

}  // namespace viaduct
