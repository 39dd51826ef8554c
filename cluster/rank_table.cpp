// The table of roles.
#include "cluster/rank_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <stdexcept>
#include <tuple>
#include <utility>

namespace viaduct {
namespace {

/// The ranks that `key` gives a value for, by that value, in the order of each group's first.
template <class Key>
std::vector<std::vector<int>> grouped_by(const RankTable& rank_table, const Key& key) {
  std::map<decltype(key(rank_table[0])), std::size_t> numbers;
  std::vector<std::vector<int>> groups;
  for (int rank = 1; rank < std::ssize(rank_table); ++rank) {
    const std::size_t number =
        numbers.try_emplace(key(rank_table[rank]), groups.size()).first->second;
    if (number == groups.size()) groups.emplace_back();
    groups[number].push_back(rank);
  }
  return groups;
}

std::vector<int> those_of(Role role, std::vector<int> ranks, const RankTable& rank_table) {
  std::erase_if(ranks, [&](int rank) { return rank_table[rank].role != role; });
  return ranks;
}

// The workers of a host share out its cores, and so do its servers, which work while their clients
// wait. No core is left out, so two small jobs on one machine do not crowd the same few.
void pin(RankTable& rank_table) {
  const auto peers = [](const RankInfo& rank_info) {
    return std::tuple(rank_info.host, rank_info.allowed, rank_info.role);
  };
  for (const std::vector<int>& ranks : grouped_by(rank_table, peers)) {
    for (std::size_t i = 0; i < ranks.size(); ++i) {
      RankInfo& rank_info = rank_table[ranks[i]];
      const auto start = [&](std::size_t share) {
        return rank_info.allowed.begin() + share * rank_info.allowed.size() / ranks.size();
      };
      rank_info.pinned = ranks.size() > rank_info.allowed.size()
                             ? rank_info.allowed
                             : std::vector(start(i), start(i + 1));
      rank_info.threads = std::max(1, rank_info.given / static_cast<int>(ranks.size()));
    }
  }
}

// On a host with servers, each takes the run of workers whose cores it shares. Other workers then
// go one by one to the server with the fewest.
void pair_up(RankTable& rank_table) {
  const auto join = [&](int worker, int server) {
    rank_table[worker].server = server;
    ++rank_table[server].clients;
  };
  std::vector<int> all_servers;
  std::vector<int> strangers;
  for (const auto& ranks :
       grouped_by(rank_table, [](const RankInfo& rank_info) { return rank_info.host; })) {
    const std::vector<int> workers = those_of(Role::worker, ranks, rank_table);
    const std::vector<int> servers = those_of(Role::server, ranks, rank_table);
    all_servers.insert(all_servers.end(), servers.begin(), servers.end());
    for (std::size_t i = 0; i < workers.size(); ++i) {
      servers.empty() ? strangers.push_back(workers[i])
                      : join(workers[i], servers[i * servers.size() / workers.size()]);
    }
  }
  if (all_servers.empty()) return;
  for (const int worker : strangers)
    join(worker,
         std::ranges::min(all_servers, {}, [&](int rank) { return rank_table[rank].clients; }));
}

void seat(const HostResources& resources, std::span<const int> ranks, RankTable& rank_table) {
  for (int device = resources.servers - static_cast<int>(ranks.size()); const int rank : ranks) {
    RankInfo& rank_info = rank_table[rank];
    rank_info.role = device < 0 ? Role::worker : Role::server;
    rank_info.device = std::max(0, resources.gpus > 0 ? device % resources.gpus : device);
    ++device;
    rank_info.visible_gpus = resources.visible_gpus;
  }
}

void complete(RankTable& rank_table) {
  std::map<Role, int> counts;
  for (RankInfo& rank_info : rank_table) rank_info.number = counts[rank_info.role]++;
  rank_table.front().pinned = rank_table.front().allowed;
  pin(rank_table);
  pair_up(rank_table);
}

}  // namespace

std::string RankInfo::name() const {
  if (role == Role::master) return "master";
  return fmt::format("{} {}", role == Role::worker ? "worker" : "server", number);
}

void place_in_order(const HostLayout& host_layout, RankTable& rank_table) {
  rank_table.front().host = host_layout.front().name;
  for (int next = 1; const HostResources& resources : host_layout) {
    std::vector<int> ranks;
    std::set<std::string> own_names;
    for (; std::ssize(ranks) < resources.workers + resources.servers; ++next) {
      ranks.push_back(next);
      own_names.insert(std::exchange(rank_table.at(next).host, resources.name));
      rank_table[next].given = std::min(rank_table[next].given, resources.cores);
    }
    if (own_names.size() > 1) {
      throw std::runtime_error(fmt::format("mpiexec has put the ranks for {} on {}", resources.name,
                                           fmt::join(own_names, " and ")));
    }
    seat(resources, ranks, rank_table);
  }
  complete(rank_table);
}

std::vector<std::vector<int>> neighbourhoods(const RankTable& rank_table) {
  return grouped_by(rank_table, [](const RankInfo& rank_info) {
    return std::pair(rank_info.host, rank_info.visible_gpus);
  });
}

void place_where_they_are(const HostLayout& host_layout, RankTable& rank_table) {
  for (auto resources = host_layout.begin();
       const std::vector<int>& ranks : neighbourhoods(rank_table))
    seat(*resources++, ranks, rank_table);
  complete(rank_table);
}

}  // namespace viaduct
