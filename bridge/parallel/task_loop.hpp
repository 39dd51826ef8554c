// Hands out a study's tasks, writes their results in order, and saves checkpoints on the way.
#pragma once

#include "bridge/input/bridge_case.hpp"
#include "bridge/output/bridge_tables.hpp"
#include "bridge/parallel/stored_names.hpp"
#include "bridge/parallel/task_cutter.hpp"
#include "master/case_run.hpp"

namespace viaduct::bridge {

/// What all tasks before a position come to. A checkpoint stores it.
struct StudyState : SampleTotals {
  std::int64_t samples = 0;  ///< that are wanted so far
  Position position;

  void serialize(auto& archive) { archive(samples, position, results, envelope); }
};

/// Takes the state to the study's end. After a signal it saves what it can, and throws Stopped.
void run_tasks(const BridgeCase& input, bool for_gpus, BridgeTables& tables, StudyState& state,
               CaseRun& run);

}  // namespace viaduct::bridge
