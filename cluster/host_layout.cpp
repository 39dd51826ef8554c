// How many workers and servers each host gets.
#include "cluster/host_layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>
#include <tuple>

namespace viaduct {

int total(std::span<const HostResources> sites, int HostResources::*count) {
  int sum = 0;
  for (const HostResources& site : sites) sum += site.*count;
  return sum;
}

void deal_servers(int servers, HostLayout& sites, bool one_each) {
  const auto crowding = [&](const HostResources& site) {
    const double share =
        (site.servers + 0.5) / (site.gpus > 0 ? site.gpus : std::max(1, site.cores));
    return std::tuple(one_each && site.servers == site.cores, !site.absence.empty(), site.gpus == 0,
                      share);
  };
  for (; servers > 0; --servers) ++std::ranges::min_element(sites, {}, crowding)->servers;
}

void deal_workers(int workers, HostLayout& sites) {
  const auto crowding = [](const HostResources& site) {
    const int free = site.cores - site.servers;
    return (site.workers + 0.5) / (free > 0 ? free : 1e-3 * site.cores);
  };
  for (; workers > 0; --workers) ++std::ranges::min_element(sites, {}, crowding)->workers;
}

int default_workers(const HostLayout& sites, std::int64_t tasks) {
  constexpr int max_beside_the_master = 32;  // more keep it too busy to share a core
  int free = 0;
  for (const HostResources& site : sites) free += std::max(0, site.cores - site.servers);
  if (free > max_beside_the_master) --free;
  return static_cast<int>(std::min<std::int64_t>(std::max(free, 1), tasks));
}

std::vector<std::pair<std::string, int>> runs_of_roles(const HostLayout& sites) {
  std::vector<std::pair<std::string, int>> runs;
  const auto add = [&](const char* role, int count) {
    if (count == 0) return;
    if (runs.empty() || runs.back().first != role) runs.emplace_back(role, 0);
    runs.back().second += count;
  };
  for (const HostResources& site : sites) {
    add("worker", site.workers);
    add("server", site.servers);
  }
  return runs;
}

std::string layout_text(const HostLayout& sites) {
  std::string text;
  for (const HostResources& site : sites) {
    text += fmt::format("{} {} {} {} {} {} ", site.name, site.cores, site.gpus, site.workers,
                        site.servers, site.visible_gpus ? "=" + *site.visible_gpus : "-");
  }
  return text;
}

HostLayout read_host_layout(const std::string& text) {
  HostLayout sites;
  std::istringstream words(text);
  std::string visible;
  for (HostResources site;
       words >> site.name >> site.cores >> site.gpus >> site.workers >> site.servers >> visible;
       site = {}) {
    if (visible != "-") site.visible_gpus = visible.substr(1);
    sites.push_back(site);
  }
  return sites;
}

}  // namespace viaduct
