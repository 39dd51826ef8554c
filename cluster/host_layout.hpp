// How many workers and servers each host gets.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace viaduct {

/// A host's cores and GPUs, and the numbers of workers and servers that are placed on it.
struct HostResources {
  std::string name;
  int cores = 1, gpus = 0;
  std::string absence;  ///< why it has no device of the kind that was asked for; empty if it has
  std::optional<std::string> visible_gpus;
  int workers = 0, servers = 0;
};

/// The hosts of a job, with the ranks that each gets. The master is on the first.
using HostLayout = std::vector<HostResources>;

int total(std::span<const HostResources> host_layout, int HostResources::*count);

/// Where the GPUs are, and evenly over them; with none, by the cores of the hosts that have the
/// device. `one_each` keeps a host to as many as it has cores.
void deal_servers(int servers, HostLayout& host_layout, bool one_each = false);
/// Evenly over the cores that the servers have left.
void deal_workers(int workers, HostLayout& host_layout);

/// A core for each, but no more than there are tasks for.
int default_workers(const HostLayout& host_layout, std::int64_t tasks);

/// The ranks after the master, in their order, as so many of "worker", then of "server", and so on.
std::vector<std::pair<std::string, int>> runs_of_roles(const HostLayout& host_layout);

/// The launcher's layout, as it is passed to the master.
std::string layout_text(const HostLayout& host_layout);
HostLayout read_host_layout(const std::string& text);

}  // namespace viaduct
