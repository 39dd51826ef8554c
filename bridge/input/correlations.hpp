// The key `correlations` of [sampling].
#pragma once

#include "bridge/input/bridge_case.hpp"
#include "formats/casefile/case_table.hpp"

namespace viaduct::bridge {

/// The study's variables are in their final order by now.
void read_correlations(const CaseValue& list, BridgeCase& result);

}  // namespace viaduct::bridge
