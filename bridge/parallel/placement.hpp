// Where a study's work is done: on the workers, or on their servers.
#pragma once

#include "bridge/input/bridge_case.hpp"
#include "master/case_run.hpp"

namespace viaduct::bridge {

/// Whether its sweeps are faster there.
bool suits_a_gpu(const Study& study);
/// Whether the options send its sweeps there, whatever their size.
bool is_sent_to_servers(const Study& study, const Options& options);

/// Sends each worker the study and its placement, and notes that in the run's facts. Returns
/// whether the tasks are to be large enough to fill a GPU.
bool start_study(const BridgeCase& input, CaseRun& run);

/// Gives a study's solver, if it has one, to the workers on other hosts.
void share_solver(const Study& study, const RankPool& pool);

}  // namespace viaduct::bridge
