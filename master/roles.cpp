// The master makes or finds the other ranks.
#include "master/roles.hpp"

#include <algorithm>

#include "base/environment.hpp"
#include "base/error.hpp"
#include "master/host_probe.hpp"
#include "master/mpiexec.hpp"
#include "master/plan.hpp"
#include "master/rank_counts.hpp"
#include "master/rank_startup.hpp"

namespace viaduct {
namespace {

RankTable receive_greetings(const Link& link) {
  RankTable rank_table{own_rank_info()};
  for (int rank = 1; rank < link.size(); ++rank)
    rank_table.push_back(link.receive<Hello>(rank).rank_info);
  return rank_table;
}

/// The last rank of each group is asked, since it will be the server if there is one.
HostLayout probe_ranks(const Link& link, RankTable& rank_table, const Options& options) {
  for (const Host& host : torque_hosts()) {
    for (RankInfo& rank_info : rank_table) {
      if (!same_host(host.name, rank_info.host)) continue;
      rank_info.given = std::min(rank_info.given, *host.cores);
      if (host.visible_gpus) rank_info.visible_gpus = host.visible_gpus;
    }
  }
  const auto groups = neighbourhoods(rank_table);
  for (const auto& ranks : groups)
    link.send(ranks.back(), ProbeRequest{probed_kind(options), options.precision,
                                         rank_table[ranks.back()].visible_gpus});
  HostLayout host_layout;
  for (const auto& ranks : groups) {
    const RankInfo& rank_info = rank_table[ranks.back()];
    const auto [gpus, absence] = link.receive<ProbeResult>(ranks.back());
    host_layout.push_back(
        {rank_info.host, static_cast<int>(ranks.size()), gpus, absence, rank_info.visible_gpus});
  }
  return host_layout;
}

}  // namespace

RankTable assign_roles(World& world, const Options& options, std::int64_t useful_workers) {
  const bool alone = world.link().size() == 1;
  if (const auto layout = environment(layout_variable)) {
    const HostLayout host_layout = read_host_layout(*layout);
    if (alone) world.spawn(own_executable(), host_layout, environment(spawn_hosts_variable));
    RankTable rank_table = receive_greetings(world.link());
    place_in_order(host_layout, rank_table);
    return rank_table;
  }
  if (options.host_file)
    throw InputError(
        "mpiexec or srun has placed the ranks already; run viaduct alone, or leave out --hostfile");
  Options settled = options;
  if (alone) {
    HostLayout here = probe({}, options, Silence::is_an_error);
    deal_ranks(options, useful_workers, here);
    settled.servers = here.front().servers;
    world.spawn(own_executable(), here, std::nullopt);
  }
  RankTable rank_table = receive_greetings(world.link());
  HostLayout host_layout = probe_ranks(world.link(), rank_table, settled);
  divide_ranks(settled, useful_workers, host_layout);
  place_where_they_are(host_layout, rank_table);
  return rank_table;
}

}  // namespace viaduct
