// The [measured] table of a case, and the calibration of its model.
#pragma once

#include "bridge/input/bridge_case.hpp"
#include "formats/casefile/case_table.hpp"

namespace viaduct::bridge {

/// Once the deck and the sampling are complete.
void read_measurements(const CaseTable& root, BridgeCase& result);

/// Calibrates the study of the deck as it was given, once, and passes that on to its scenarios. A
/// measurement that the model cannot explain is an InputError. `imported` is an imported deck's
/// model.
void apply_measurements(BridgeCase& input, const SharedModel& imported);

}  // namespace viaduct::bridge
