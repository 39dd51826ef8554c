// The [track] table of a case: what vehicles run on.
#pragma once

#include "bridge/input/bridge_case.hpp"
#include "formats/casefile/case_table.hpp"

namespace viaduct::bridge {

/// The case has its trains by now.
void read_track(const CaseTable& root, BridgeCase& result);

}  // namespace viaduct::bridge
