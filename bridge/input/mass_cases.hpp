// The code's two mass cases, and whether a case's own scenarios stand for them.
#pragma once

#include "bridge/input/bridge_case.hpp"

namespace viaduct::bridge {

/// Tells each study whether a scenario imports another model, or changes its mass.
void note_other_models(BridgeCase& given);

/// Appends the light and the heavy ballast of the case, and of each scenario, that takes them.
/// Puts beside the verdict what stands for them instead, or fails to.
void add_mass_cases(BridgeCase& given);

}  // namespace viaduct::bridge
