// Which method a case uses: the keys of [analysis] that choose and tune it, and [solver].
#pragma once

#include "cases/bridge_case.hpp"
#include "cases/case_table.hpp"

namespace viaduct {

/// Comes before the samples, whose file may give the solver's parameters.
void read_solver(const CaseTable& root, BridgeCase& result);

/// Refuses what the method cannot do. The rest of the study is read by now.
void read_method(const CaseTable& analysis, Study& study);

}  // namespace viaduct
