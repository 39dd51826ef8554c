// How many workers and servers each host gets.
#include "cluster/seating.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>
#include <tuple>

namespace viaduct {

int total(std::span<const Site> sites, int Site::*count) {
  int sum = 0;
  for (const Site& site : sites) sum += site.*count;
  return sum;
}

void deal_servers(int servers, Seating& sites, bool one_each) {
  const auto crowding = [&](const Site& site) {
    const double share =
        (site.servers + 0.5) / (site.gpus > 0 ? site.gpus : std::max(1, site.cores));
    return std::tuple(one_each && site.servers == site.cores, !site.absence.empty(), site.gpus == 0,
                      share);
  };
  for (; servers > 0; --servers) ++std::ranges::min_element(sites, {}, crowding)->servers;
}

void deal_workers(int workers, Seating& sites) {
  const auto crowding = [](const Site& site) {
    const int free = site.cores - site.servers;
    return (site.workers + 0.5) / (free > 0 ? free : 1e-3 * site.cores);
  };
  for (; workers > 0; --workers) ++std::ranges::min_element(sites, {}, crowding)->workers;
}

int default_workers(const Seating& sites, std::int64_t tasks) {
  constexpr int most_beside_the_master = 32;  // more keep it too busy to share a core
  int free = 0;
  for (const Site& site : sites) free += std::max(0, site.cores - site.servers);
  if (free > most_beside_the_master) --free;
  return static_cast<int>(std::min<std::int64_t>(std::max(free, 1), tasks));
}

std::vector<std::pair<std::string, int>> runs_of_roles(const Seating& sites) {
  std::vector<std::pair<std::string, int>> runs;
  const auto add = [&](const char* role, int count) {
    if (count == 0) return;
    if (runs.empty() || runs.back().first != role) runs.emplace_back(role, 0);
    runs.back().second += count;
  };
  for (const Site& site : sites) {
    add("worker", site.workers);
    add("server", site.servers);
  }
  return runs;
}

std::string seating_text(const Seating& sites) {
  std::string text;
  for (const Site& site : sites) {
    text += fmt::format("{} {} {} {} {} {} ", site.name, site.cores, site.gpus, site.workers,
                        site.servers, site.visible_gpus ? "=" + *site.visible_gpus : "-");
  }
  return text;
}

Seating read_seating(const std::string& text) {
  Seating sites;
  std::istringstream words(text);
  std::string visible;
  for (Site site;
       words >> site.name >> site.cores >> site.gpus >> site.workers >> site.servers >> visible;
       site = {}) {
    if (visible != "-") site.visible_gpus = visible.substr(1);
    sites.push_back(site);
  }
  return sites;
}

}  // namespace viaduct
