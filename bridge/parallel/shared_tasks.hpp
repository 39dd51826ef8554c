// Runs a study that has too few tasks for its workers, by sharing out the crossings of each.
#pragma once

#include "bridge/parallel/task_loop.hpp"

namespace viaduct::bridge {

/// Whether its method is slow, and each worker can afford its own copy of the matrices.
bool can_share_tasks(const BridgeCase& input);

/// As `run_tasks`. The master leads each task, and the workers solve its crossings.
void run_shared_tasks(const BridgeCase& input, BridgeTables& tables, StudyState& state,
                      CaseRun& run);

}  // namespace viaduct::bridge
