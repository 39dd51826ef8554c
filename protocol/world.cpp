// The life of MPI in one process.
#include "protocol/world.hpp"

#include <sys/prctl.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

namespace viaduct {
namespace {

/// An alarm that ends a spawn which takes too long. A child that dies before it starts MPI would
/// leave the spawn waiting for ever.
class SpawnWatchdog {
 public:
  SpawnWatchdog() {
    constexpr unsigned patience_seconds = 120;
    std::signal(SIGALRM, [](int) {
      constexpr std::string_view message = "viaduct: the spawned ranks did not start in 120 s\n";
      std::ignore = write(STDERR_FILENO, message.data(), message.size());
      _exit(1);
    });
    alarm(patience_seconds);
  }
  SpawnWatchdog(const SpawnWatchdog&) = delete;
  SpawnWatchdog& operator=(const SpawnWatchdog&) = delete;
  ~SpawnWatchdog() { alarm(0); }
};

}  // namespace

World::World() {
  prctl(PR_SET_PDEATHSIG, SIGKILL);  // a killed Hydra proxy would leave its ranks running
  setenv("MPIR_CVAR_SUPPRESS_ABORT_MESSAGE", "1", 0);
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_MULTIPLE, &provided);
  if (provided < MPI_THREAD_MULTIPLE)
    throw std::runtime_error("this MPI lacks MPI_THREAD_MULTIPLE");
  MPI_Comm parent = MPI_COMM_NULL;
  MPI_Comm_get_parent(&parent);
  if (parent != MPI_COMM_NULL) {
    merge(parent, true);
  } else {
    MPI_Comm_dup(communicator_, &for_teams_);
  }
}

World::~World() { MPI_Finalize(); }

Link World::second_link() const {
  MPI_Comm second = MPI_COMM_NULL;
  MPI_Comm_dup(communicator_, &second);
  return Link(second);
}

void World::spawn(const std::filesystem::path& program, const HostLayout& host_layout,
                  const std::optional<std::string>& host_file) {
  std::string path = program;
  if (access(path.c_str(), X_OK) != 0) throw std::runtime_error("cannot run " + path);
  auto runs = runs_of_roles(host_layout);
  if (runs.empty()) return;
  std::vector<std::array<char*, 2>> words;
  std::vector<char**> arguments;
  std::vector<int> counts;
  words.reserve(runs.size());
  for (auto& [role, count] : runs) {
    arguments.push_back(words.emplace_back(std::array<char*, 2>{role.data(), nullptr}).data());
    counts.push_back(count);
  }
  std::vector commands(counts.size(), path.data());
  std::vector<MPI_Info> hints(counts.size());
  for (MPI_Info& hint : hints) {
    MPI_Info_create(&hint);
#ifdef OPEN_MPI  // whose version 5 forgets at a spawn what its mpiexec was told
    MPI_Info_set(hint, "map_by", "slot");
    MPI_Info_set(hint, "bind_to", "none");
#endif
    if (host_file) MPI_Info_set(hint, "wdir", "/");  // another host may not have ours
  }
  if (host_file) MPI_Info_set(hints.front(), "hostfile", host_file->c_str());

  const SpawnWatchdog watchdog;
  MPI_Comm children = MPI_COMM_NULL;
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  if (MPI_Comm_spawn_multiple(static_cast<int>(counts.size()), commands.data(), arguments.data(),
                              counts.data(), hints.data(), 0, MPI_COMM_WORLD, &children,
                              MPI_ERRCODES_IGNORE) != MPI_SUCCESS) {
    const int ranks = 1 + total(host_layout, &HostResources::workers) +
                      total(host_layout, &HostResources::servers);
    throw std::runtime_error("this MPI cannot spawn ranks; start them all with mpiexec -n " +
                             std::to_string(ranks) + ", or run viaduct without mpiexec");
  }
  for (MPI_Info& hint : hints) MPI_Info_free(&hint);
  merge(children, false);
}

void World::abort(int status) {
  // An abort overtakes the last lines that were written, unless they have a moment's start.
  std::this_thread::sleep_for(std::chrono::milliseconds(50));
  MPI_Abort(MPI_COMM_WORLD, status);
  _exit(status);
}

void World::merge(MPI_Comm other_side, bool as_child) {
  MPI_Comm_set_errhandler(other_side, MPI_ERRORS_ARE_FATAL);
  MPI_Intercomm_merge(other_side, as_child ? 1 : 0, &communicator_);
  MPI_Comm_dup(communicator_, &for_teams_);
}

}  // namespace viaduct
