// What the cases of a run ask of its ranks and devices.
#include "master/demand.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace viaduct {

std::int64_t useful_workers(const std::vector<PlannedCase>& cases, const Options& options) {
  std::int64_t most =
      options.command == Options::Command::serve ? std::numeric_limits<int>::max() : 0;
  for (const PlannedCase& planned : cases)
    most = std::max(most, planned.input->rank_needs(options).workers);
  if (most > 0 && options.workers == 0)
    throw InputError("bridges need a worker; set --workers to 1 or more");
  return most;
}

bool asks_for_a_server(const Options& options) {
  return options.device == "opencl" || options.offload_threshold ||
         options.sweep_on == Options::SweepOn::servers;
}

bool would_leave_servers_idle(const std::vector<PlannedCase>& cases, const Options& options) {
  return !cases.empty() && !options.servers && options.device == "auto" &&
         !asks_for_a_server(options) &&
         std::ranges::none_of(cases, [&](const PlannedCase& planned) {
           return planned.input->rank_needs(options).uses_servers;
         });
}

// A service, or a client's servers, may be given anything.
Precision precision_needed(const std::vector<PlannedCase>& cases, const Options& options) {
  const auto needs_doubles = [&](const PlannedCase& planned) {
    return planned.input->rank_needs(options).precision == Precision::float64;
  };
  return cases.empty() || std::ranges::any_of(cases, needs_doubles) ? Precision::float64
                                                                    : Precision::float32;
}

}  // namespace viaduct
