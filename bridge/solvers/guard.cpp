// Calls code that is not ours, and turns its crash or its exit into an error.
#include "bridge/solvers/guard.hpp"

#include <fmt/core.h>
#include <pthread.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csetjmp>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <stdexcept>

namespace viaduct::bridge {
namespace {

constexpr std::array crashes{SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
constexpr int exited = -1, abandoned = -2;
constexpr unsigned patience_seconds = 20;

/// The state of a guarded call. It is global, since a handler has no argument to carry it.
struct Watch {
  sigjmp_buf way_back{};
  pthread_t thread{};
  std::string name, last_words;
  std::atomic_flag is_ending;
  volatile std::sig_atomic_t running = 0, wrecked = 0;
} watch;  // NOLINT(*-non-const-global-variables)

// A crash in another thread, or while the first is being reported, leaves only time for one line.
void escape(int cause) {
  if (watch.running != 0 && pthread_equal(pthread_self(), watch.thread) != 0) {
    watch.running = 0;
    if (cause != abandoned) {
      watch.wrecked = 1;
      alarm(patience_seconds);
    }
    siglongjmp(watch.way_back, cause);
  }
  if (watch.running != 0 || (watch.wrecked != 0 && cause != exited)) {
    std::ignore = write(STDERR_FILENO, watch.last_words.data(), watch.last_words.size());
    _exit(1);
  }
  if (cause == exited) return;
  std::signal(cause, SIG_DFL);
  std::raise(cause);
}

// On a stack of their own, since a routine's large arrays may overflow the usual one.
bool install_handlers() {
  static std::array<char, 1U << 17U> stack;
  const stack_t spare{.ss_sp = stack.data(), .ss_flags = 0, .ss_size = stack.size()};
  sigaltstack(&spare, nullptr);
  struct sigaction action {};
  action.sa_handler = escape;
  action.sa_flags = SA_ONSTACK | SA_NODEFER;
  for (const int crash : crashes) sigaction(crash, &action, nullptr);
  sigaction(SIGALRM, &action, nullptr);
  return std::atexit([] { escape(exited); }) == 0;
}

}  // namespace

void guarded(const std::string& name, const std::function<void()>& job) {
  [[maybe_unused]] static const bool installed = install_handlers();
  watch.thread = pthread_self();
  watch.name = name;
  watch.last_words.assign("viaduct: ").append(name).append(" crashed or stopped\n");
  const int cause = sigsetjmp(watch.way_back, 0);
  watch.is_ending.clear();
  if (cause == abandoned) throw Abandoned(watch.name);
  if (cause == exited) {
    throw std::runtime_error(name +
                             " ended the program, by STOP or a run-time error; Fortran's own "
                             "message is in the log. It should set its status and return");
  }
  if (cause != 0) {
    throw std::runtime_error(fmt::format(
        "{} crashed ({}); build it with -g -fcheck=all to find out where", name, strsignal(cause)));
  }
  watch.running = 1;
  job();
  watch.running = 0;
}

// Of several threads that come here, the first ends the job and the others wait for that.
void abandon_guarded(std::string_view what) {
  while (watch.is_ending.test_and_set()) pause();
  watch.name.append(" ").append(what);
  watch.last_words.assign("viaduct: ").append(watch.name).append("\n");
  escape(abandoned);
  std::abort();
}

}  // namespace viaduct::bridge
