// Which method a case uses: the keys of [analysis] that choose and tune it.
#pragma once

#include "bridge/input/bridge_case.hpp"
#include "formats/casefile/case_table.hpp"

namespace viaduct::bridge {

/// Refuses what the method cannot do. The rest of the study is read by now.
void read_method(const CaseTable& analysis, Study& study);

}  // namespace viaduct::bridge
