// The signals that ask a run to save its work and end.
#include "base/stop.hpp"

#include <atomic>
#include <csignal>

namespace viaduct {
namespace {

std::atomic<bool> requested = false;

}  // namespace

void catch_stop_signals() {
  for (const int number : {SIGINT, SIGTERM, SIGUSR1})
    std::signal(number, [](int) { request_stop(); });
}

void request_stop() { requested = true; }

bool stop_requested() { return requested; }

}  // namespace viaduct
