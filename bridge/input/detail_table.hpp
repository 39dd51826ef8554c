// The [[fatigue.details]] of a case.
#pragma once

#include "bridge/input/case_keys.hpp"

namespace viaduct::bridge {

/// One that names no place stands for one at each of the usual places.
std::vector<FatigueDetail> read_details(const CaseValue& list, const BridgeCase& input);

}  // namespace viaduct::bridge
