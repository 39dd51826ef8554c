// The [[bridge.bearings]] and [[bridge.dampers]] of a case.
#pragma once

#include "bridge/model/study.hpp"
#include "formats/casefile/case_table.hpp"

namespace viaduct::bridge {

/// The study has its deck's own keys by now.
void read_attachments(const CaseTable& bridge, Study& study);
/// Once the deck's length is known.
void place_attachments(const CaseTable& bridge, Study& study);

}  // namespace viaduct::bridge
