// The signals that ask a run to save its work and end.
#include "base/stop.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>

namespace viaduct {
namespace {

std::atomic<bool> requested = false, dies_by_parent = false;

void take_signal(int number, siginfo_t* sender, void* /*context*/) {
  if (dies_by_parent && !requested && number == SIGTERM && sender->si_pid == getppid()) _exit(1);
  request_stop();
}

}  // namespace

void catch_stop_signals() {
  struct sigaction action {};
  action.sa_sigaction = take_signal;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  for (const int number : {SIGINT, SIGTERM, SIGUSR1}) sigaction(number, &action, nullptr);
}

void die_when_parent_terminates() { dies_by_parent = true; }

void request_stop() { requested = true; }

bool stop_requested() { return requested; }

}  // namespace viaduct
