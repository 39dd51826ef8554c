// How many workers and servers a run has.
#include "master/rank_counts.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "master/demand.hpp"

namespace viaduct {
namespace {

/// One for each GPU, and at least one if the options ask for what only a server does. With no
/// bridge, the master does the work of one server itself, and a host without a GPU counts as one.
int default_servers(const Options& options, std::int64_t useful_workers,
                    const HostLayout& host_layout) {
  if (useful_workers == 0) {
    const int gpus = total(host_layout, &HostResources::gpus);
    const int devices = gpus > 0 ? gpus : static_cast<int>(host_layout.size());
    return host_layout.size() > 1 || devices > 1 ? devices : 0;
  }
  return std::max(total(host_layout, &HostResources::gpus), asks_for_a_server(options) ? 1 : 0);
}

void check_servers(const Options& options, const HostLayout& host_layout) {
  const bool none_has_it =
      std::ranges::none_of(host_layout, &std::string::empty, &HostResources::absence);
  for (const HostResources& resources : host_layout) {
    if (resources.absence.empty() || (resources.servers == 0 && !none_has_it)) continue;
    throw InputError("{}{}", host_layout.size() > 1 ? resources.name + ": " : "",
                     resources.absence);
  }
  check_sweeps_have_a_server(options, total(host_layout, &HostResources::servers));
}

}  // namespace

void check_sweeps_have_a_server(const Options& options, int servers) {
  if (servers == 0 && options.sweep_on == Options::SweepOn::servers)
    throw InputError("--sweep-on servers needs a server; set --servers to 1 or more");
}

void deal_ranks(const Options& options, std::int64_t useful_workers, HostLayout& host_layout) {
  deal_servers(options.servers.value_or(default_servers(options, useful_workers, host_layout)),
               host_layout);
  deal_workers(options.workers.value_or(default_workers(host_layout, useful_workers)), host_layout);
  check_servers(options, host_layout);
}

void divide_ranks(const Options& options, std::int64_t useful_workers, HostLayout& host_layout) {
  const int others = total(host_layout, &HostResources::cores);
  const int servers = options.servers.value_or(
      options.workers || useful_workers == 0
          ? others - options.workers.value_or(0)
          : std::min(default_servers(options, useful_workers, host_layout), others - 1));
  const int workers = options.workers.value_or(others - servers);
  const int min_workers = useful_workers > 0 ? 1 : 0;
  if (workers < min_workers || servers < 0 || workers + servers != others) {
    throw InputError(
        "{} ranks were started, but the master, --workers and --servers need {}; start that many, "
        "or change the options",
        1 + others, 1 + options.workers.value_or(min_workers) + options.servers.value_or(0));
  }
  deal_servers(servers, host_layout, true);
  check_servers(options, host_layout);
}

}  // namespace viaduct
