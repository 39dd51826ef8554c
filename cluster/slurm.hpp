// What SLURM has given a job.
#pragma once

#include "cluster/allocation.hpp"

namespace viaduct {

/// None outside a job.
std::vector<Host> slurm_hosts();

/// "72(x2),36" is 72, 72 and 36.
std::vector<int> expand_counts(std::string_view counts);

/// As " node1=2 node2=1", for the nodes on which the job has any.
std::string slurm_gpu_counts();

/// Whether the job may have cores or GPUs on this node that this process lacks. So it is in the
/// shell of salloc, which is outside the job, and in one task among several.
bool has_only_a_share();

/// Where the job has no GPU, hides those that its host has from this process.
void hide_foreign_gpus();

}  // namespace viaduct
