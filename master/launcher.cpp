// `run` or `serve` started alone.
#include "master/launcher.hpp"

#include <spdlog/spdlog.h>
#include <unistd.h>

#include "base/environment.hpp"
#include "base/error.hpp"
#include "base/stop.hpp"
#include "cluster/child_process.hpp"
#include "compute/host.hpp"
#include "master/build_info.hpp"
#include "master/console.hpp"
#include "master/mpiexec.hpp"
#include "master/quick_start.hpp"
#include "master/rank_counts.hpp"
#include "master/recruit.hpp"
#include "master/relay.hpp"
#include "master/service.hpp"
#include "master/survey.hpp"
#include "reports/wording.hpp"

namespace viaduct {
namespace {

constexpr double saving_seconds = 10;  // that a job gets once it is told to stop
constexpr double ending_seconds = 3;   // and once it has said that it ends

/// Ranks must not take an mpiexec that started us for their own.
void forget_outer_mpi() {
  std::vector<std::string> names;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    for (const char* start : {"PMI_", "PMIX_", "OMPI_COMM_", "HYDI_", "MPI_LOCAL",
                              "MPIR_CVAR_CH3_INTERFACE_HOSTNAME"}) {
      if (text.starts_with(start)) names.emplace_back(text.substr(0, text.find('=')));
    }
  }
  for (const std::string& name : names) unsetenv(name.c_str());
}

bool spawns(const Options& options) {
  if (options.launch == Options::Launch::together) return false;
  if (mpi_can_spawn) return true;
  if (options.launch == Options::Launch::spawned)
    throw InputError("this MPI cannot spawn; use --launch static");
  spdlog::warn("this MPI cannot spawn, so all ranks start together");
  return false;
}

/// Through the variables that the ranks inherit.
void tune_libraries(const Allocation& allocation, const Seating& sites) {
  setenv("OPENBLAS_NUM_THREADS", "1", 1);  // each rank is told later how many it may have
  if (allocation.is_local()) {
    name_blas_kernels();
    keep_to_loopback();
  }
  if (allocation.is_local() && total(sites, &Site::servers) == 0) {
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
      job.ask_to_stop();
    }
    if (ending.seconds() > ending_seconds || (stopping && stopping->seconds() > saving_seconds))
      break;
  }
  return relay.finish();
}

}  // namespace

// A lone rank that spawns across a scheduler's hosts crashes under that scheduler's own launcher.
bool is_launcher(const Options& options) {
  if (Console().supervised()) return false;
  if (options.command == Options::Command::algebra || !started_by_mpi()) return true;
  const bool is_placed = options.host_file || options.launch == Options::Launch::together ||
                         environment("SLURM_JOB_NODELIST") || environment("PBS_NODEFILE");
  return is_placed && environment("PMI_SIZE") == "1";
}

int launch(Options options) {
  const bool terminal = isatty(STDERR_FILENO) != 0;
  start_logging("launcher", !terminal);
  catch_stop_signals();
  forget_outer_mpi();
  const bool serves = options.command == Options::Command::serve;
  const bool spawned = spawns(options);
  const Allocation allocation = find_allocation(options.host_file);
  if (serves) prepare_service(options);
  std::int64_t workers = 0;
  const auto seat = [&](Silence silence) {
    Seating sites = survey(allocation, options, silence);
    deal_ranks(options, workers, sites);
    return sites;
  };
  Seating sites;
  {
    const std::vector<PlannedCase> cases = plan_cases(options);
    workers = useful_workers(cases, options);
    if (allocation.is_local() && is_for_workers_alone(cases, options)) options.servers = 0;
    sites = seat(Silence::is_an_error);
    prepare_folders(cases, options);
  }
  setenv(supervisor_variable, terminal && !serves ? "terminal" : "log", 1);
  tune_libraries(allocation, sites);

  for (int restarts = 0; !stop_requested(); sites = seat(Silence::is_left_out)) {
    Mpiexec mpiexec(allocation, sites);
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
