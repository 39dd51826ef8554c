// Which method a case uses: the keys of [analysis] that choose and tune it.
#pragma once

#include "cases/bridge_case.hpp"
#include "cases/case_table.hpp"

namespace viaduct {

/// Refuses what the method cannot do. The rest of the study is read by now.
void read_method(const CaseTable& analysis, Study& study);

}  // namespace viaduct
