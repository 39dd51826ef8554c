// What a run will do.
#include "master/plan.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "compute/discovery.hpp"
#include "compute/host.hpp"
#include "formats/output_folder.hpp"
#include "master/task_cutter.hpp"
#include "reports/outcome.hpp"

namespace viaduct {
namespace {

void protect_inputs(const std::vector<PlannedCase>& cases, const std::filesystem::path& folder) {
  for (const PlannedCase& planned : cases) {
    for (const auto& input : source_of(planned.input).files) {
      for (const std::string_view name : result_files) {
        if (std::error_code ignored; std::filesystem::equivalent(input, folder / name, ignored)) {
          throw InputError("the results would overwrite the input {}; choose another --out",
                           input.string());
        }
      }
    }
  }
}

/// One for each GPU, and at least one if the options ask for what only a server does.
int default_servers(const Options& options) {
  const std::vector<DeviceInfo> devices = find_devices(options.device);
  if (devices.front().is_gpu) return static_cast<int>(devices.size());
  const bool wanted = options.device == "opencl" || options.offload_threshold ||
                      options.sweep_on == Options::SweepOn::servers;
  return wanted ? 1 : 0;
}

/// A core for each, but no more than can be kept busy.
int default_workers(const std::vector<PlannedCase>& cases, int servers) {
  std::int64_t tasks = 1;
  for (const PlannedCase& planned : cases) {
    if (const auto* line = std::get_if<LineCase>(&planned.input)) {
      tasks = std::max(tasks, std::ssize(line->bridges));
      continue;
    }
    tasks = std::max(tasks, most_tasks(std::get<BridgeCase>(planned.input).study));
  }
  return static_cast<int>(std::clamp<std::int64_t>(available_cores() - servers, 1, tasks));
}

Roles divide_ranks(const Options& options, int ranks) {
  const int others = ranks - 1;
  Roles roles;
  if (options.servers) {
    roles.servers = *options.servers;
  } else {
    roles.servers = options.workers ? others - *options.workers
                                    : std::min(default_servers(options), others - 1);
  }
  roles.workers = options.workers.value_or(others - roles.servers);
  if (roles.workers < 1 || roles.servers < 0 || roles.ranks() != ranks) {
    throw InputError(
        "{} ranks were started, but the master, --workers and --servers need {}; start that many, "
        "or change the options",
        ranks, 1 + options.workers.value_or(1) + options.servers.value_or(0));
  }
  return roles;
}

}  // namespace

std::vector<PlannedCase> plan_cases(const Options& options) {
  std::vector<PlannedCase> cases;
  for (const auto& file : options.cases) {
    Case input = read_case(file, options.changes);
    const std::string& name = source_of(input).name;
    const bool as_named = options.out && options.cases.size() == 1;
    auto folder = as_named ? *options.out : options.out.value_or("results") / name;
    if (std::ranges::count(cases, folder, &PlannedCase::folder) > 0) {
      throw InputError("two cases are named {}, and would share {}; rename one", name,
                       folder.string());
    }
    cases.push_back({std::move(input), std::move(folder)});
  }
  for (const PlannedCase& planned : cases) {
    protect_inputs(cases, planned.folder);
    const OutputFolder writable(planned.folder);
  }
  return cases;
}

Roles plan_roles(const Options& options, const std::vector<PlannedCase>& cases,
                 std::optional<int> ranks) {
  Roles roles;
  if (ranks) {
    roles = divide_ranks(options, *ranks);
  } else {
    roles.servers = options.servers ? *options.servers : default_servers(options);
    roles.workers = options.workers.value_or(default_workers(cases, roles.servers));
  }
  if (roles.servers == 0 && options.sweep_on == Options::SweepOn::servers) {
    throw InputError("--sweep-on servers needs a server; set --servers to 1 or more");
  }
  return roles;
}

}  // namespace viaduct
