// The code's two mass cases, and whether a case's own scenarios stand for them.
#pragma once

#include "bridge/input/bridge_case.hpp"

namespace viaduct::bridge {

/// Puts beside the verdict what the case's own scenarios do to its mass, or fail to do.
void add_remarks_on_mass(BridgeCase& given);

/// Appends the light and the heavy ballast of the case, and of each scenario, that takes them.
void add_mass_cases(BridgeCase& given);

}  // namespace viaduct::bridge
