// What every rank does before it has its role.
#include "master/recruit.hpp"

#include <algorithm>
#include <array>

#include "base/environment.hpp"
#include "base/error.hpp"
#include "base/stop.hpp"
#include "compute/cores.hpp"
#include "compute/discovery.hpp"
#include "master/console.hpp"
#include "master/mpiexec.hpp"

namespace viaduct {
namespace {

void see_only(const std::optional<std::string>& gpus) {
  if (gpus) setenv(visible_variable, gpus->c_str(), 1);
}

}  // namespace

// MPICH's ranks meet through PMI, and not through the PMIx of Open MPI and of many sites' srun. A
// shell that srun opened has the variables of a rank, but the commands typed into it are no ranks.
bool started_by_mpi() {
  const bool is_typed = is_set("SLURM_PTY_PORT") && count_in("SLURM_TASK_PID") != getpid();
  if (is_typed && !is_set("MPI_LOCALNRANKS") && !is_set("OMPI_COMM_WORLD_SIZE")) return false;
  if (const int copies = count_in("OMPI_COMM_WORLD_SIZE"); copies > 1) {
    throw InputError(
        "Open MPI's mpiexec started {} separate copies, but viaduct was built with MPICH; "
        "start it with no mpiexec, or with {}",
        copies, mpiexec_program());
  }
  if (is_set("PMI_RANK") || is_set("PMI_ID")) return true;
  if (const int tasks = count_in("SLURM_STEP_NUM_TASKS"); tasks > 1) {
    throw InputError(
        "srun started {} separate copies, not one job; start viaduct with no srun, or add "
        "--mpi=pmi2 to it",
        tasks);
  }
  return false;
}

void keep_to_loopback() {
  for (const char* name :
       {"UCX_NET_DEVICES", "FI_TCP_IFACE", "FI_SOCKETS_IFACE", "NCCL_SOCKET_IFNAME"})
    setenv(name, "lo", 1);
  unsetenv("UCX_TLS");  // a site's list is for its network, and may leave no way within a host
}

bool is_job_on_one_host() {
  return !Console().supervised() && count_in("PMI_SPAWNED") == 0 && count_in("PMI_SIZE") > 1 &&
         count_in("PMI_SIZE") == count_in("MPI_LOCALNRANKS");
}

Post own_post() {
  Post post;
  post.host = environment("SLURMD_NODENAME").value_or(host_name());
  post.allowed = allowed_cores();
  post.given = static_cast<int>(post.allowed.size());
  if (const int given = count_in("SLURM_CPUS_ON_NODE"); given > 0)
    post.given = std::min(post.given, given);
  post.visible_gpus = environment(visible_variable);
  return post;
}

Surveyed survey_here(const Survey& request) {
  see_only(request.visible_gpus);
  Surveyed found;
  try {
    found.gpus =
        static_cast<int>(std::ranges::count_if(find_devices(request.device), &DeviceInfo::is_gpu));
  } catch (const InputError& absence) {
    found.absence = absence.what();
  }
  catch_stop_signals();
  return found;
}

Assignment enlist(const Link& link) {
  link.send(master_rank, Hello{own_post()});
  if (link.wait(master_rank).tag == Survey::tag)
    link.send(master_rank, survey_here(link.receive<Survey>(master_rank)));
  auto assignment = link.receive<Assignment>(master_rank);
  start_logging(assignment.post.name(), assignment.verbose);
  std::ignore = chdir(assignment.folder.c_str());  // for a user's solver, if this host has it
  see_only(assignment.post.visible_gpus);
  pin_to(assignment.post.pinned);
  return assignment;
}

Heartbeat watch_neighbour(const World& world, const Assignment& assignment) {
  const std::string news = fmt::format("{} has not answered for {:g} s", assignment.watched,
                                       assignment.patience_seconds);
  return {world.second_link(), assignment.patience_seconds, [news] { give_up(news); }};
}

void give_up(const std::string& reason) {
  const Console console;
  console.supervised() ? console.tell(LineKind::lost, reason)
                       : print_error(reason + "; go on with --resume");
  World::abort(failed_status);
}

}  // namespace viaduct
