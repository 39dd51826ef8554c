// The [[bridge.bearings]] and [[bridge.dampers]] of a case.
#pragma once

#include "cases/case_table.hpp"
#include "railway/study.hpp"

namespace viaduct {

/// The study has its deck's own keys by now.
void read_attachments(const CaseTable& bridge, Study& study);
/// Once the deck's length is known.
void place_attachments(const CaseTable& bridge, Study& study);

}  // namespace viaduct
