// What tells MPICH from Open MPI, to a process that one of them has started.
#pragma once

#include "master/build_info.hpp"

namespace viaduct {

/// A library and its mpiexec. The ranks of one cannot find each other under the other's.
struct MpiFamily {
  const char* name;
  const char* rank_variable;
  const char* size_variable;
  const char* local_size_variable;  ///< the ranks on this host
  const char* srun_plugin;
  const char* srun_variable;  ///< which srun sets for that plugin
};

constexpr MpiFamily mpich{"MPICH", "PMI_RANK", "PMI_SIZE", "MPI_LOCALNRANKS", "pmi2", "PMI_RANK"};
constexpr MpiFamily open_mpi{"Open MPI",
                             "OMPI_COMM_WORLD_RANK",
                             "OMPI_COMM_WORLD_SIZE",
                             "OMPI_COMM_WORLD_LOCAL_SIZE",
                             "pmix",
                             "PMIX_RANK"};

constexpr MpiFamily own_mpi = is_open_mpi ? open_mpi : mpich;
constexpr MpiFamily other_mpi = is_open_mpi ? mpich : open_mpi;

}  // namespace viaduct
