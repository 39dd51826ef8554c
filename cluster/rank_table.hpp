// The table of roles: what each rank is, where it runs, and whom it talks to.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cluster/host_layout.hpp"

namespace viaduct {

/// What a rank does: direct the run, compute tasks, or drive a device for others.
enum class Role { master, worker, server };

/// One rank's row of the rank table: its host and cores, its role, and its server or clients.
struct RankInfo {
  // Where the rank finds itself:
  std::string host;
  std::vector<int> allowed;  ///< cores
  int given = 1;             ///< how many of those the job may keep busy
  std::optional<std::string> visible_gpus;
  // What it is to be:
  Role role = Role::master;
  int number = 0;             ///< among those of its role
  std::vector<int> pinned;    ///< its share of the cores
  int threads = 1;            ///< that it may keep busy on them
  std::optional<int> server;  ///< a worker's, by rank
  int clients = 0;            ///< a server's workers
  int device = 0;             ///< a server's number among those that see the same GPUs

  /// "worker 3"
  [[nodiscard]] std::string name() const;

  void serialize(auto& archive) {
    archive(host, allowed, given, visible_gpus, role, number, pinned, threads, server, clients,
            device);
  }
};

/// What is known of every rank, in the order of their numbers. The master is the first.
using RankTable = std::vector<RankInfo>;

/// For ranks that were started host by host, the workers of each before its servers.
void place_in_order(const HostLayout& host_layout, RankTable& rank_table);

/// For ranks that someone else has started: those after the master, in groups that see the same
/// GPUs of the same host.
std::vector<std::vector<int>> neighbourhoods(const RankTable& rank_table);
/// Each group has an entry in the layout, and its last ranks become that entry's servers.
void place_where_they_are(const HostLayout& host_layout, RankTable& rank_table);

}  // namespace viaduct
