// How many workers and servers each host gets.
#include "cluster/host_layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>
#include <tuple>

namespace viaduct {

int total(std::span<const HostResources> host_layout, int HostResources::*count) {
  int sum = 0;
  for (const HostResources& resources : host_layout) sum += resources.*count;
  return sum;
}

void deal_servers(int servers, HostLayout& host_layout, bool one_each) {
  const auto crowding = [&](const HostResources& resources) {
    const double share = (resources.servers + 0.5) /
                         (resources.gpus > 0 ? resources.gpus : std::max(1, resources.cores));
    return std::tuple(one_each && resources.servers == resources.cores, !resources.absence.empty(),
                      resources.gpus == 0, share);
  };
  for (; servers > 0; --servers) ++std::ranges::min_element(host_layout, {}, crowding)->servers;
}

void deal_workers(int workers, HostLayout& host_layout) {
  const auto crowding = [](const HostResources& resources) {
    const int free = resources.cores - resources.servers;
    return (resources.workers + 0.5) / (free > 0 ? free : 1e-3 * resources.cores);
  };
  for (; workers > 0; --workers) ++std::ranges::min_element(host_layout, {}, crowding)->workers;
}

int default_workers(const HostLayout& host_layout, std::int64_t tasks) {
  constexpr int max_beside_the_master = 32;  // more keep it too busy to share a core
  int free = 0;
  for (const HostResources& resources : host_layout)
    free += std::max(0, resources.cores - resources.servers);
  if (free > max_beside_the_master) --free;
  return static_cast<int>(std::min<std::int64_t>(std::max(free, 1), tasks));
}

std::vector<std::pair<std::string, int>> runs_of_roles(const HostLayout& host_layout) {
  std::vector<std::pair<std::string, int>> runs;
  const auto add = [&](const char* role, int count) {
    if (count == 0) return;
    if (runs.empty() || runs.back().first != role) runs.emplace_back(role, 0);
    runs.back().second += count;
  };
  for (const HostResources& resources : host_layout) {
    add("worker", resources.workers);
    add("server", resources.servers);
  }
  return runs;
}

std::string layout_text(const HostLayout& host_layout) {
  std::string text;
  for (const HostResources& resources : host_layout) {
    text += fmt::format("{} {} {} {} {} {} ", resources.name, resources.cores, resources.gpus,
                        resources.workers, resources.servers,
                        resources.visible_gpus ? "=" + *resources.visible_gpus : "-");
  }
  return text;
}

HostLayout read_host_layout(const std::string& text) {
  HostLayout host_layout;
  std::istringstream words(text);
  std::string visible;
  for (HostResources resources; words >> resources.name >> resources.cores >> resources.gpus >>
                                resources.workers >> resources.servers >> visible;
       resources = {}) {
    if (visible != "-") resources.visible_gpus = visible.substr(1);
    host_layout.push_back(resources);
  }
  return host_layout;
}

}  // namespace viaduct
