// The [reliability] table of a case.
#pragma once

#include "cases/bridge_case.hpp"
#include "cases/case_table.hpp"

namespace viaduct {

/// The sampling and the method of analysis have been read by now.
void read_inquiry(const CaseTable& root, BridgeCase& result);

}  // namespace viaduct
