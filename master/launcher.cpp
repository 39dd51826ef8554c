// `run` or `serve` started alone.
#include "master/launcher.hpp"

#include <spdlog/spdlog.h>
#include <unistd.h>

#include <thread>

#include "base/environment.hpp"
#include "base/error.hpp"
#include "base/stop.hpp"
#include "cluster/child_process.hpp"
#include "compute/host.hpp"
#include "formats/report/wording.hpp"
#include "master/build_info.hpp"
#include "master/console.hpp"
#include "master/demand.hpp"
#include "master/host_probe.hpp"
#include "master/mpiexec.hpp"
#include "master/outer_mpi.hpp"
#include "master/quick_start.hpp"
#include "master/rank_counts.hpp"
#include "master/rank_startup.hpp"
#include "master/relay.hpp"
#include "master/service.hpp"

namespace viaduct {
namespace {

constexpr double saving_seconds = 10;  // that a job gets once it is told to stop
constexpr double ending_seconds = 3;   // and once it has said that it ends

// Across hosts, Open MPI's spawn depends on the network's driver, which the build did not try.
bool spawns(const Options& options, const Allocation& allocation) {
  if (options.launch == Options::Launch::together) return false;
  if (options.launch == Options::Launch::automatic && is_open_mpi && !allocation.is_local())
    return false;
  if (mpi_can_spawn) return true;
  if (options.launch == Options::Launch::spawned)
    throw InputError("this MPI cannot spawn; use --launch static");
  spdlog::warn("this MPI cannot spawn, so all ranks start together");
  return false;
}

/// Through the variables that the ranks inherit.
void tune_libraries(const Allocation& allocation, const HostLayout& host_layout) {
  setenv("OPENBLAS_NUM_THREADS", "1", 1);  // each rank is told later how many it may have
  if (allocation.is_local()) {
    name_blas_kernels();
    keep_to_loopback();
  }
  if (allocation.is_local() && total(host_layout, &HostResources::servers) == 0) {
    setenv("UCX_TLS", "sm,self", 1);  // else spawned ranks also talk through TCP
  } else {
    restore_memory_hooks();
  }
}

Ending supervise(const std::vector<std::string>& command) {
  Relay relay;
  ChildProcess job(command);
  std::optional<Stopwatch> stopping;
  for (Stopwatch ending; job.relay_lines([&](std::string_view line) { relay.take(line); });) {
    if (!relay.ending().announced()) ending = {};
    if (!stopping && stop_requested()) {
      stopping.emplace();
      is_open_mpi ? job.tell("stop\n") : job.ask_to_stop();
    }
    if (ending.seconds() > ending_seconds || (stopping && stopping->seconds() > saving_seconds))
      break;
  }
  return relay.finish();
}

}  // namespace

// A lone rank that spawns across a scheduler's hosts crashes under that scheduler's own launcher.
// Under Open MPI's it would have one core, and no slots to spawn into.
bool is_launcher(const Options& options) {
  if (Console().supervised()) return false;
  if (options.command == Options::Command::algebra || !options.jobs.empty()) return true;
  if (!started_by_mpi()) return true;
  const bool is_placed = options.host_file || options.launch == Options::Launch::together ||
                         environment("SLURM_JOB_NODELIST") || environment("PBS_NODEFILE");
  return (is_placed || is_open_mpi) && is_lone_rank();
}

// Open MPI's mpiexec kills its ranks on SIGTERM, and version 4 passes other signals on late or
// never. So a stop comes through the master's standard input. A SIGTERM from mpiexec says that a
// rank has died, which the launcher must not take for a stop.
void heed_launcher(bool is_master) {
  if (!is_open_mpi || !Console().supervised()) return;
  die_when_parent_terminates();
  if (!is_master) return;
  std::thread([] {
    if (char letter = 0; read(STDIN_FILENO, &letter, 1) == 1) request_stop();
  }).detach();
}

int launch(Options options) {
  const bool terminal = isatty(STDERR_FILENO) != 0;
  start_logging("launcher", !terminal);
  catch_stop_signals();
  leave_outer_mpi();
  const bool serves = options.command == Options::Command::serve;
  const Allocation allocation = find_allocation(options.host_file);
  const bool spawned = spawns(options, allocation);
  if (serves) prepare_service(options);
  std::int64_t workers = 0;
  const auto seat = [&](Silence silence) {
    HostLayout host_layout = probe(allocation, options, silence);
    deal_ranks(options, workers, host_layout);
    return host_layout;
  };
  HostLayout host_layout;
  {
    const std::vector<PlannedCase> cases = plan_cases(options);
    workers = useful_workers(cases, options);
    options.precision = precision_needed(cases, options);
    if (would_leave_servers_idle(cases, options)) options.servers = 0;
    host_layout = seat(Silence::is_an_error);
    prepare_folders(cases, options);
  }
  setenv(supervisor_variable, terminal && !serves ? "terminal" : "log", 1);
  tune_libraries(allocation, host_layout);

  for (int restarts = 0; !stop_requested(); host_layout = seat(Silence::is_left_out)) {
    Mpiexec mpiexec(allocation, host_layout);
    const std::vector<std::string> master = command_line(options);
    const Ending ending =
        supervise(spawned ? mpiexec.master_alone(master) : mpiexec.all_ranks(master));
    if (ending.status) return *ending.status;
    if (stop_requested()) break;
    if (ending.served) restarts = 0;
    if (ending.renew) continue;
    const std::string loss = ending.loss.empty() ? "a rank died" : ending.loss;
    if (restarts == options.restarts) {
      throw std::runtime_error(fmt::format("{}, and the job with it, after {}; {}", loss,
                                           counted(restarts, "restart"),
                                           serves ? "the queue is kept" : "go on with --resume"));
    }
    spdlog::warn("{}; restart {} of {}, from the last checkpoint", loss, ++restarts,
                 options.restarts);
    options.resume = true;
  }
  throw Stopped(serves ? "stopped; the queue is kept" : "stopped; go on with --resume");
}

}  // namespace viaduct
