// Dense algebra on the servers of the rank pool.
#include "master/pool_algebra.hpp"

#include <set>

#include "algebra/remote.hpp"
#include "base/environment.hpp"
#include "base/names.hpp"

namespace viaduct {
namespace {

// Servers that share a GPU could only take turns on it, and would copy panels within its memory.
std::vector<int> first_server_of_each_device(const RankPool& pool) {
  std::vector<int> ranks;
  std::set<std::pair<std::string, std::string>> taken;
  for (auto device = pool.devices().begin(); const int rank : pool.servers()) {
    const std::string& uuid = (device++)->uuid;
    if (uuid.empty() || taken.emplace(pool.rank_table()[rank].host, uuid).second)
      ranks.push_back(rank);
  }
  return ranks;
}

}  // namespace

// A tile is as wide as a product needs to run at full rate. Wider ones would share less evenly.
ServerAlgebra on_servers(const RankPool& pool) {
  const auto shortest = named<Transport>(environment("VIADUCT_TRANSPORT").value_or("nccl"),
                                         transport_names, "VIADUCT_TRANSPORT");
  return {pool.link(), {first_server_of_each_device(pool), pool.has_gpus() ? 1024 : 256, shortest}};
}

void serve_client(const Options& options, RankPool& pool) {
  pool.open_case();
  ServerAlgebra servers = on_servers(pool);
  answer_remote(connect_to(options.client), servers);
  RunFacts unread;
  pool.close_case(unread);
}

}  // namespace viaduct
