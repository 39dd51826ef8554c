// The [measured] table of a case, and the updating of its inputs.
#pragma once

#include "bridge/input/bridge_case.hpp"
#include "formats/casefile/case_table.hpp"

namespace viaduct::bridge {

void read_measurements(const CaseTable& root, BridgeCase& result);

/// The study then draws from the posterior, and its mean bridge is the posterior's. A measurement
/// that the model cannot explain is an InputError. `imported` is an imported deck's model.
void apply_measurements(BridgeCase& input, const SharedModel& imported);

}  // namespace viaduct::bridge
