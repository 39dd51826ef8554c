// The [[bridge.bearings]] and [[bridge.dampers]] of a case.
#pragma once

#include <set>

#include "bridge/model/study.hpp"
#include "formats/casefile/case_table.hpp"

namespace viaduct::bridge {

/// Those that a table's key `supports` numbers, or else all.
std::set<int> supports_of(const CaseTable& table, const Layout& layout);

/// The study has its deck's own keys by now.
void read_attachments(const CaseTable& bridge, Study& study);
/// Once the deck's length is known.
void place_attachments(const CaseTable& bridge, Study& study);

}  // namespace viaduct::bridge
