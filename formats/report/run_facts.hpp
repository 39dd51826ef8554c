// What any run has to say of its ranks.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/version.hpp"

namespace viaduct {

/// Where and how a case ran. None of it changes a result.
struct RunFacts {
  struct Server {
    std::string host, device, name;
  };

  struct Rank {
    std::string name, host;
    std::vector<int> cores;
    std::string server;  ///< a worker's, if it has one
    std::int64_t tasks = 0;
    double computing = 0, waiting = 0, moving = 0;
  };

  std::string_view version = viaduct::version;
  std::string fingerprint;
  bool spawned = false, sweep_on_servers = false;
  int workers = 0;
  std::vector<Server> servers;
  int idle_servers = 0;      ///< that the case asked nothing of
  bool may_offload = false;  ///< the study has dense products, and a server to send them to
  std::optional<std::int64_t> offload_threshold;
  std::int64_t offloaded_products = 0, offloaded_factorisations = 0;
  std::int64_t handed_back = 0, resumed_crossings = 0, checkpoints = 0;
  double seconds = 0;
  std::vector<Rank> ranks;
};

/// The lines that say what was offloaded, and whether any server was idle.
std::string servers_text(const RunFacts& run);
/// The lines that say where the results are.
std::string folder_text(const std::filesystem::path& folder);

}  // namespace viaduct
