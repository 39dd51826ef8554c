// The table [fatigue] of a case.
#pragma once

#include "bridge/input/case_keys.hpp"

namespace viaduct::bridge {

/// By the clock.
int this_year();

/// Once the deck and the traffic are complete.
void read_fatigue(const CaseTable& root, BridgeCase& result);

}  // namespace viaduct::bridge
