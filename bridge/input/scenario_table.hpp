// The [[scenarios]] of a case.
#pragma once

#include "bridge/input/bridge_case.hpp"

namespace viaduct::bridge {

/// Reads each scenario that the case's text names, as a case of its own.
void read_scenarios(BridgeCase& given);

/// Adds any mass cases, and solves the mean bridge of the case and of each scenario.
void solve_scenarios(BridgeCase& given);

}  // namespace viaduct::bridge
