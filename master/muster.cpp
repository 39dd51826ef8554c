// The master makes or finds the other ranks.
#include "master/muster.hpp"

#include <algorithm>

#include "base/environment.hpp"
#include "base/error.hpp"
#include "master/mpiexec.hpp"
#include "master/plan.hpp"
#include "master/rank_counts.hpp"
#include "master/recruit.hpp"
#include "master/survey.hpp"

namespace viaduct {
namespace {

Roster call_roll(const Link& link) {
  Roster roster{own_post()};
  for (int rank = 1; rank < link.size(); ++rank) roster.push_back(link.receive<Hello>(rank).post);
  return roster;
}

/// The last rank of each group is asked, since it will be the server if there is one.
Seating survey_ranks(const Link& link, Roster& roster, const Options& options) {
  for (const Host& host : torque_hosts()) {
    for (Post& post : roster) {
      if (!same_host(host.name, post.host)) continue;
      post.given = std::min(post.given, *host.cores);
      if (host.visible_gpus) post.visible_gpus = host.visible_gpus;
    }
  }
  const auto groups = neighbourhoods(roster);
  for (const auto& ranks : groups)
    link.send(ranks.back(),
              Survey{surveyed_kind(options), options.precision, roster[ranks.back()].visible_gpus});
  Seating sites;
  for (const auto& ranks : groups) {
    const Post& post = roster[ranks.back()];
    const auto [gpus, absence] = link.receive<Surveyed>(ranks.back());
    sites.push_back({post.host, static_cast<int>(ranks.size()), gpus, absence, post.visible_gpus});
  }
  return sites;
}

}  // namespace

Roster muster(World& world, const Options& options, std::int64_t useful_workers) {
  const bool alone = world.link().size() == 1;
  if (const auto seating = environment(seating_variable)) {
    const Seating sites = read_seating(*seating);
    if (alone) world.spawn(own_executable(), sites, environment(spawn_hosts_variable));
    Roster roster = call_roll(world.link());
    seat_in_order(sites, roster);
    return roster;
  }
  if (options.host_file)
    throw InputError(
        "mpiexec or srun has placed the ranks already; run viaduct alone, or leave out --hostfile");
  Options settled = options;
  if (alone) {
    Seating here = survey({}, options, Silence::is_an_error);
    deal_ranks(options, useful_workers, here);
    settled.servers = here.front().servers;
    world.spawn(own_executable(), here, std::nullopt);
  }
  Roster roster = call_roll(world.link());
  Seating sites = survey_ranks(world.link(), roster, settled);
  divide_ranks(settled, useful_workers, sites);
  seat_where_they_are(sites, roster);
  return roster;
}

}  // namespace viaduct
