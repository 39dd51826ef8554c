// The mpiexec or srun that may have started this process.
#include "master/outer_mpi.hpp"

#include <sched.h>

#include <algorithm>
#include <array>
#include <vector>

#include "base/environment.hpp"
#include "base/error.hpp"
#include "master/console.hpp"
#include "master/mpi_family.hpp"

namespace viaduct {
namespace {

bool is_from_mpiexec(const MpiFamily& family) { return is_set(family.local_size_variable); }

void report_other_mpiexec() {
  const std::string mismatch =
      fmt::format("but viaduct was built with {}; start it with no mpiexec, or with {}",
                  own_mpi.name, (own_executable().parent_path() / "viaduct-mpiexec").string());
  if (const int copies = count_in(other_mpi.size_variable); copies > 1)
    throw InputError("{}'s mpiexec started {} separate copies, {}", other_mpi.name, copies,
                     mismatch);
  fmt::print(stderr, "warning: this is {}'s mpiexec, {}\n", other_mpi.name, mismatch);
}

/// Open MPI binds a lone rank to one core. The launcher's ranks are to have those of mpiexec.
void take_cores_of_parent() {
  cpu_set_t cores{};
  if (sched_getaffinity(getppid(), sizeof cores, &cores) == 0)
    sched_setaffinity(0, sizeof cores, &cores);
}

}  // namespace

// A shell that srun opened has a rank's variables, but the commands typed into it are no ranks.
bool started_by_mpi() {
  if (is_from_mpiexec(own_mpi)) return true;
  if (is_from_mpiexec(other_mpi)) {
    report_other_mpiexec();
    return false;
  }
  if (is_set("SLURM_PTY_PORT") && count_in("SLURM_TASK_PID") != getpid()) return false;
  if (is_set(own_mpi.srun_variable) || (!is_open_mpi && is_set("PMI_ID"))) return true;
  if (const int tasks = count_in("SLURM_STEP_NUM_TASKS"); tasks > 1) {
    throw InputError(
        "srun started {} separate copies, not one job; start viaduct with no srun, or add "
        "--mpi={} to it",
        tasks, own_mpi.srun_plugin);
  }
  return false;
}

bool is_lone_rank() {
  return count_in(is_set(own_mpi.size_variable) ? own_mpi.size_variable : "SLURM_STEP_NUM_TASKS") ==
         1;
}

bool is_job_on_one_host() {
  const int ranks = count_in(own_mpi.size_variable);
  return !Console().supervised() && count_in("PMI_SPAWNED") == 0 && ranks > 1 &&
         ranks == count_in(own_mpi.local_size_variable);
}

// A site's own settings of Open MPI, which also start with OMPI_MCA_, stay.
void leave_outer_mpi() {
  constexpr auto starts = std::to_array<std::string_view>(
      {"PMI_", "HYDI_", "MPI_LOCAL", "MPIR_CVAR_CH3_INTERFACE_HOSTNAME", "PMIX_", "PRTE_LAUNCHED",
       "OMPI_COMM_", "OMPI_UNIVERSE_SIZE", "OMPI_MCA_ess", "OMPI_MCA_orte_", "OMPI_MCA_pmix"});
  if (is_from_mpiexec(open_mpi) && count_in(open_mpi.size_variable) == 1) take_cores_of_parent();
  std::vector<std::string> names;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (std::ranges::any_of(starts,
                            [&](std::string_view start) { return text.starts_with(start); }))
      names.emplace_back(text.substr(0, text.find('=')));
  }
  for (const std::string& name : names) unsetenv(name.c_str());
}

}  // namespace viaduct
