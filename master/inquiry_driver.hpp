// Answers what a case asks of its bridge's reliability, once the study's own samples are done.
#pragma once

#include "master/task_loop.hpp"

namespace viaduct {

Reliability inquire(const BridgeCase& input, bool for_gpus, const StudyState& state, CaseRun& run);

}  // namespace viaduct
