// The mpiexec or srun that may have started this process.
#pragma once

namespace viaduct {

/// Whether this process is a rank. If another MPI's mpiexec has started it, that is said: as an
/// InputError if there are several copies, which would overwrite each other's results.
bool started_by_mpi();

/// Of a rank: whether it is its job's only one.
bool is_lone_rank();
/// Whether another's mpiexec has started all the job's ranks on this host.
bool is_job_on_one_host();

/// For a launcher, whose ranks must not take that mpiexec for their own.
void leave_outer_mpi();

}  // namespace viaduct
