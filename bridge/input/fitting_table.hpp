// The hinges, joints, point masses and footings of a case's deck.
#pragma once

#include "bridge/input/bridge_case.hpp"
#include "formats/casefile/case_table.hpp"

namespace viaduct::bridge {

/// Their numbers, which may be random.
void read_fittings(const CaseTable& bridge, Study& study);

/// Once the mean deck's spans are known. A deck that is a mechanism is an InputError.
void place_fittings(const CaseTable& bridge, Study& study);

}  // namespace viaduct::bridge
