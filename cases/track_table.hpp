// The [track] table of a case: what vehicles run on.
#pragma once

#include "cases/bridge_case.hpp"
#include "cases/case_table.hpp"

namespace viaduct {

/// The case has its trains by now.
void read_track(const CaseTable& root, BridgeCase& result);

}  // namespace viaduct
