// A child process whose output we read.
#include "cluster/child_process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <fstream>
#include <iterator>
#include <thread>

#include "base/stop.hpp"
#include "base/stopwatch.hpp"

namespace viaduct {

namespace {

std::set<pid_t> own_children() {
  std::ifstream list(fmt::format("/proc/self/task/{}/children", getpid()));
  return {std::istream_iterator<pid_t>(list), {}};
}

}  // namespace

ChildProcess::ChildProcess(std::vector<std::string> command, std::optional<std::string_view> input)
    : strangers_(own_children()) {
  std::vector<char*> argv(command.size() + 1);
  std::ranges::transform(command, argv.begin(), [](std::string& word) { return word.data(); });
  const std::string absent =
      fmt::format("cannot start {}; is it installed, and on PATH?\n", argv[0]);
  std::array<int, 2> ends{-1, -1};
  if (!input) socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
  const Descriptor source = input ? memory_file(*input) : Descriptor(ends[0]);
  input_ = Descriptor(ends[1]);
  prctl(PR_SET_CHILD_SUBREAPER, 1);  // orphans come to us, so we can wait for them
  pid_ = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (pid_ < 0) {
    throw std::system_error(errno, std::generic_category(), "cannot start " + command.front());
  }
  if (pid_ == 0) {
    setsid();  // the terminal's signals reach it only through us
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    dup2(source.number(), STDIN_FILENO);
    dup2(ends[1], STDOUT_FILENO);
    dup2(ends[1], STDERR_FILENO);
    execvp(argv[0], argv.data());
    std::ignore = write(STDERR_FILENO, absent.data(), absent.size());
    _exit(127);
  }
  close(ends[1]);
  output_ = Descriptor(ends[0]);
}

// Those that linger are such as an ssh to a host that has gone, or a proxy that seeks its mpiexec.
ChildProcess::~ChildProcess() {
  constexpr double grace_seconds = 0.5;
  constexpr double patience_seconds = 5;
  if (!status_) kill(pid_, SIGKILL);
  output_ = Descriptor();
  for (const Stopwatch waited; waited.seconds() < patience_seconds;) {
    std::set<pid_t> left = own_children();
    for (const pid_t stranger : strangers_) left.erase(stranger);
    if (left.empty()) break;
    for (const pid_t child : left) {
      if (waitpid(child, nullptr, WNOHANG) == 0 && waited.seconds() > grace_seconds)
        kill(child, SIGKILL);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

bool ChildProcess::relay_lines(const std::function<void(std::string_view)>& take) {
  constexpr int moment_ms = 50;
  const bool had_ended = reap(WNOHANG);
  pollfd ready{output_.number(), POLLIN, 0};
  if (poll(&ready, 1, moment_ms) <= 0) return !had_ended;
  std::array<char, 4096> bytes{};
  const ssize_t count = read(output_.number(), bytes.data(), bytes.size());
  if (count <= 0) {
    if (!unfinished_line_.empty()) take(std::exchange(unfinished_line_, {}));
    return false;
  }
  unfinished_line_.append(bytes.data(), count);
  for (std::size_t end = 0; (end = unfinished_line_.find('\n')) != std::string::npos;) {
    take(std::string_view(unfinished_line_).substr(0, end));
    unfinished_line_.erase(0, end + 1);
  }
  return true;
}

void ChildProcess::tell(std::string_view text) const {
  send(input_.number(), text.data(), text.size(), MSG_NOSIGNAL);
}

void ChildProcess::ask_to_stop() const {
  if (!status_) kill(pid_, SIGTERM);
}

int ChildProcess::status() { return reap(0) ? *status_ : 1; }

bool ChildProcess::reap(int options) {
  if (int how = 0; !status_ && waitpid(pid_, &how, options) == pid_)
    status_ = WIFEXITED(how) ? WEXITSTATUS(how) : 128 + WTERMSIG(how);
  return status_.has_value();
}

Finished run_command(std::vector<std::string> command, std::string_view input,
                     double patience_seconds) {
  ChildProcess child(std::move(command), input);
  std::string output;
  const auto take = [&](std::string_view line) {
    output.append(output.empty() ? "" : "\n").append(line);
  };
  for (const Stopwatch waited; child.relay_lines(take);) {
    if (waited.seconds() < patience_seconds && !stop_requested()) continue;
    take("it gave no answer in time");
    return {1, output};
  }
  return {child.status(), output};
}

}  // namespace viaduct
