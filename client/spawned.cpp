// Servers that a program has started for its own matrices.
#include "client/spawned.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <vector>

#include "base/environment.hpp"
#include "base/error.hpp"

namespace viaduct {
namespace {

// Found as the library is loaded, since its path may start at the working folder.
const std::filesystem::path program = [] {
  Dl_info library{};
  dladdr(&program, &library);
  std::error_code ignored;
  return std::filesystem::canonical(library.dli_fname, ignored).parent_path().parent_path() /
         "bin/viaduct";
}();

/// LD_LIBRARY_PATH, less MATLAB's folders, which bear the name of its platform. Their C++ library
/// and MPI would win over those that the program was built with.
std::string library_path() {
  std::vector<std::string> kept;
  std::istringstream folders(environment("LD_LIBRARY_PATH").value_or(""));
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (folder.find("glnxa64") == std::string::npos) kept.push_back(folder);
  }
  return fmt::to_string(fmt::join(kept, ":"));
}

/// In a session of its own, so that an interrupt of the interpreter does not reach it.
pid_t start(std::vector<std::string> words, const Descriptor& log) {
  std::string libraries = "LD_LIBRARY_PATH=" + library_path();
  std::vector variables{libraries.data()};
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!std::string_view(*entry).starts_with("LD_LIBRARY_PATH=")) variables.push_back(*entry);
  }
  variables.push_back(nullptr);
  std::vector<char*> argv(words.size() + 1);
  std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t files{};
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&files, log.number(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&files, log.number(), STDERR_FILENO);
  posix_spawnattr_t settings{};
  posix_spawnattr_init(&settings);
  sigset_t none{};
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&settings, &none);
  posix_spawnattr_setflags(&settings, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK);
  pid_t pid = 0;
  const int error = posix_spawn(&pid, argv[0], &files, &settings, argv.data(), variables.data());
  posix_spawnattr_destroy(&settings);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0)
    throw std::system_error(error, std::generic_category(), "cannot start " + words[0]);
  return pid;
}

}  // namespace

SpawnedServers::SpawnedServers(const std::string& device, int servers) : log_(memory_file({})) {
  const Listener listener;
  launcher_ = start({program, "algebra", "--client=" + listener.name(), "--device=" + device,
                     fmt::format("--servers={}", servers), "--restarts=0"},
                    log_);
  for (int status = 0; !algebra_;) {
    if (Descriptor socket = listener.accept()) {
      algebra_.emplace(std::move(socket));
    } else if (waitpid(launcher_, &status, WNOHANG) != 0) {
      explain(status);
    }
  }
}

SpawnedServers::~SpawnedServers() {
  algebra_.reset();
  while (waitpid(launcher_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

void SpawnedServers::explain(int wait_status) const {
  constexpr std::string_view mark = "viaduct: ";
  std::string reason;
  std::ifstream log(log_.path());
  for (std::string line; std::getline(log, line);)
    reason = line.substr(line.starts_with(mark) ? mark.size() : 0);
  if (WIFEXITED(wait_status) && WEXITSTATUS(wait_status) == bad_input_status)
    throw InputError("{}", reason);
  throw std::runtime_error("the servers did not start: " + reason);
}

}  // namespace viaduct
