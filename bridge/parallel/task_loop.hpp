// Hands out a study's tasks, writes their results in order, and saves checkpoints on the way.
#pragma once

#include "bridge/input/bridge_case.hpp"
#include "bridge/output/bridge_tables.hpp"
#include "bridge/output/stored_names.hpp"
#include "bridge/parallel/task_cutter.hpp"
#include "master/case_run.hpp"

namespace viaduct::bridge {

/// What all of a study's tasks before a position come to.
struct StudyProgress : SampleTotals {
  std::int64_t samples = 0;  ///< that are wanted so far
  Position position;

  void serialize(auto& archive) { archive(samples, position, results, envelope); }
};

/// The progress of the scenario that is being run, and that of the others. A checkpoint stores it.
struct StudyState : StudyProgress {
  std::size_t scenario = 0;
  std::map<std::size_t, StudyProgress> others;

  void turn_to(std::size_t next) {
    StudyProgress& own = *this;
    others[std::exchange(scenario, next)] = std::move(own);
    own = std::move(others[next]);
    others.erase(next);
  }

  void serialize(auto& archive) {
    StudyProgress::serialize(archive);
    archive(scenario, others);
  }
};

/// Takes the state to the study's end. After a signal it saves what it can, and throws Stopped.
void run_tasks(const BridgeCase& input, bool for_gpus, BridgeTables& tables, StudyState& state,
               CaseRun& run);

}  // namespace viaduct::bridge
