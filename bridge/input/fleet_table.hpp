// The table [fleet] of a case.
#pragma once

#include "bridge/input/case_keys.hpp"

namespace viaduct::bridge {

/// Before the traffic is complete. That gains the new trains that it lacks.
void read_fleet(const CaseTable& root, BridgeCase& result);

}  // namespace viaduct::bridge
