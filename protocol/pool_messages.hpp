// What the master and the other ranks say to each other, whatever the kind of case.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cluster/rank_table.hpp"
#include "compute/device.hpp"
#include "protocol/rank_timers.hpp"
#include "protocol/tags.hpp"

namespace viaduct {

constexpr int master_rank = 0;

/// A rank's first message to the master, which says where it runs.
struct Hello {
  static constexpr Tag tag = Tag::hello;
  RankInfo rank_info;

  void serialize(auto& archive) { archive(rank_info); }
};

/// The request that a rank with no role yet look for its devices of a kind.
struct ProbeRequest {
  static constexpr Tag tag = Tag::probe;
  std::string device;
  Precision precision{};
  std::optional<std::string> visible_gpus;

  void serialize(auto& archive) { archive(device, precision, visible_gpus); }
};

/// The answer to ProbeRequest: how many GPUs the rank sees, or why it has no such device.
struct ProbeResult {
  static constexpr Tag tag = Tag::probed;
  int gpus = 0;
  std::string absence;  ///< as in HostResources

  void serialize(auto& archive) { archive(gpus, absence); }
};

/// The message that gives a rank its role, its cores and its partners. It answers with Ready.
struct Assignment {
  static constexpr Tag tag = Tag::assignment;
  RankInfo rank_info;
  std::string device;     ///< the kind that servers open
  Precision precision{};  ///< that it must have
  std::string folder;     ///< the master's working folder
  /// A worker's place in the tree by which shares of a result are summed.
  int parent = master_rank;
  std::vector<int> children;
  std::string watched;  ///< the name and host of the rank before it
  double patience_seconds = 0;
  bool verbose = true;

  void serialize(auto& archive) {
    archive(rank_info, device, precision, folder, parent, children, watched, patience_seconds,
            verbose);
  }
};

/// A rank's message that it has taken up its role.
struct Ready {
  static constexpr Tag tag = Tag::ready;
  DeviceInfo device;  ///< a server's

  void serialize(auto& archive) { archive(device); }
};

/// The master's message that a new case begins.
struct OpenCase {
  static constexpr Tag tag = Tag::open_case;
};

/// The master's message that a case is over, done or not. A rank drops what it holds of the case,
/// and answers with RankStatistics as its last message about it.
struct CloseCase {
  static constexpr Tag tag = Tag::close_case;
};

/// A rank's report on a case that has been closed: its times, and counts of its work.
struct RankStatistics {
  static constexpr Tag tag = Tag::statistics;
  Timings timings;
  std::int64_t requests = 0;  ///< a server's
  // A worker's:
  std::int64_t tasks = 0, products = 0, factorisations = 0;
  std::int64_t handed_back = 0;  ///< requests that its server failed, and that it did itself

  void serialize(auto& archive) {
    archive(timings, requests, tasks, products, factorisations, handed_back);
  }
};

}  // namespace viaduct
