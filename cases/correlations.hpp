// The key `correlations` of [sampling].
#pragma once

#include "cases/bridge_case.hpp"
#include "cases/case_table.hpp"

namespace viaduct {

/// The study's variables are in their final order by now.
void read_correlations(const CaseValue& list, BridgeCase& result);

}  // namespace viaduct
