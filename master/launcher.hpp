// `run` or `serve` started alone: places the ranks, starts mpiexec, and again if a rank dies.
#pragma once

#include "master/options.hpp"

namespace viaduct {

/// Whether this process is to launch the job, and not to be one of its ranks.
bool is_launcher(const Options& options);

/// For a rank, once it knows whether it is the master.
void heed_launcher(bool is_master);

/// Returns the exit status once no process is left.
int launch(Options options);

}  // namespace viaduct
