// The [reliability] table of a case.
#pragma once

#include "bridge/input/bridge_case.hpp"
#include "formats/casefile/case_table.hpp"

namespace viaduct::bridge {

/// The sampling and the method of analysis have been read by now.
void read_reliability(const CaseTable& root, BridgeCase& result);

}  // namespace viaduct::bridge
