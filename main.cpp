// The program. It alone sees all three roles.
#include <malloc.h>
#include <spdlog/spdlog.h>

#include <csignal>

#include "applications.hpp"
#include "base/error.hpp"
#include "base/stop.hpp"
#include "cli/command_line.hpp"
#include "cli/commands.hpp"
#include "cluster/slurm.hpp"
#include "compute/discovery.hpp"
#include "compute/host.hpp"
#include "gpuserver/server.hpp"
#include "master/console.hpp"
#include "master/host_probe.hpp"
#include "master/launcher.hpp"
#include "master/master.hpp"
#include "master/mpiexec.hpp"
#include "master/outer_mpi.hpp"
#include "master/quick_start.hpp"
#include "master/rank_startup.hpp"
#include "workbench/server.hpp"
#include "worker/worker.hpp"

namespace viaduct {
namespace {

[[gnu::used, gnu::section(".preinit_array")]] const auto before_the_libraries = start_quickly;

void be_server(const Link& link, const Assignment& assignment) {
  const RankInfo& rank_info = assignment.rank_info;
  DeviceInfo info;
  std::unique_ptr<Device> device;
  const auto open = [&](std::string_view kind) {
    const std::vector<DeviceInfo> devices = find_devices(kind, assignment.precision);
    info = devices[rank_info.device % devices.size()];
    device = open_device(info);
  };
  try {
    open(assignment.device);
  } catch (const std::exception& error) {
    spdlog::warn("its device does not open ({}), so it uses the host's cores", error.what());
    open("cpu");
  }
  catch_stop_signals();
  if (info.kind == "cpu") set_blas_threads(rank_info.threads);
  spdlog::info("ready on {} with {} ({})", rank_info.host, info.name, info.kind);
  link.send(master_rank, Ready{info});
  serve(link, *device, info.is_gpu, rank_info.clients + 1, request_handlers());
}

void be_worker(const Link& link, const Assignment& assignment) {
  spdlog::info("ready on {} with {}", assignment.rank_info.host, host_vector_instructions());
  link.send(master_rank, Ready{});
  bridge::work(link, assignment);
}

void follow(const World& world) {
  std::ignore =
      std::freopen("/dev/null", "r", stdin);  // a user's routine would wait for ever on mpiexec's
  const Assignment assignment = receive_role(world.link());
  const Heartbeat heartbeat = watch_neighbour(world, assignment);
  try {
    (assignment.rank_info.role == Role::server ? be_server : be_worker)(world.link(), assignment);
  } catch (const std::exception& error) {
    give_up(fmt::format("{} failed ({})", assignment.rank_info.name(), error.what()));
  }
}

/// Each task allocates and frees the same few large arrays. Returned to the system, they would be
/// faulted in again page by page, which costs as much as the work on them.
void keep_freed_memory() {
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
}

int join_job(const Options& options) {
  keep_freed_memory();
  catch_stop_signals();  // in every role: a rank that died of one would take the master with it
  if (is_job_on_one_host()) keep_to_loopback();
  World world;
  catch_stop_signals();
  heed_launcher(world.link().rank() == master_rank);
  if (world.link().rank() != master_rank) {
    follow(world);
    return 0;
  }
  if (options.command == Options::Command::rank) {
    throw InputError("workers and servers are started by the master; use viaduct run");
  }
  return lead(world, options);
}

int execute(const Options& options) {
  hide_foreign_gpus();
  switch (options.command) {
    using enum Options::Command;
    case run:
    case serve:
    case algebra:
      return is_launcher(options) ? launch(options) : join_job(options);
    case rank:
      return join_job(options);
    case submit:
      return submit_command(options);
    case status:
      return status_command(options);
    case cancel:
      return cancel_command(options);
    case probe:
      probe_command(options);
      break;
    case batch:
      batch_command(options);
      break;
    case check:
      check_command(options);
      break;
    case init:
      init_command(options);
      break;
    case schema:
      schema_command();
      break;
    case trains:
      trains_command(options);
      break;
    case history:
      history_command(options);
      break;
    case workbench:
      keep_freed_memory();
      workbench::serve(options.cases.empty() ? std::nullopt : std::optional(options.cases.front()),
                       options.port, !options.no_browser);
      break;
    case answer:
      keep_freed_memory();
      return answer_command(options);
    case devices:
      devices_command();
      break;
    case bench:
      bench_command(options);
      break;
    case none:
      break;
  }
  return 0;
}

}  // namespace
}  // namespace viaduct

int main(int argc, char** argv) {
  try {
    if (argc > 1 && std::string_view(argv[1]) == "mpiexec")  // for viaduct-mpiexec
      viaduct::become_mpiexec({argv + 2, argv + argc});
    std::signal(SIGXFSZ, SIG_IGN);  // a file that may not grow is then an error like a full disk
    const int status = viaduct::execute(viaduct::parse_command_line(argc, argv));
    viaduct::finish_standard_output();
    return status;
  } catch (const std::exception& error) {
    viaduct::print_error(viaduct::message_of(error));
    return viaduct::exit_status(error);
  }
}
