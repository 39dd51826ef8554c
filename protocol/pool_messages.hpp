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

/// A rank's first words: where it finds itself.
struct Hello {
  static constexpr Tag tag = Tag::hello;
  RankInfo post;

  void serialize(auto& archive) { archive(post); }
};

/// Asks a rank that has no role yet for its devices of a kind.
struct ProbeRequest {
  static constexpr Tag tag = Tag::survey;
  std::string device;
  Precision precision{};
  std::optional<std::string> visible_gpus;

  void serialize(auto& archive) { archive(device, precision, visible_gpus); }
};

struct ProbeResult {
  static constexpr Tag tag = Tag::surveyed;
  int gpus = 0;
  std::string absence;  ///< as a HostResources has it

  void serialize(auto& archive) { archive(gpus, absence); }
};

/// A rank answers it with Ready.
struct Assignment {
  static constexpr Tag tag = Tag::assignment;
  RankInfo post;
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
    archive(post, device, precision, folder, parent, children, watched, patience_seconds, verbose);
  }
};

struct Ready {
  static constexpr Tag tag = Tag::ready;
  DeviceInfo device;  ///< a server's

  void serialize(auto& archive) { archive(device); }
};

struct OpenCase {
  static constexpr Tag tag = Tag::open_case;
};

/// A rank drops what it holds of the case, done or not. Its RankStatistics is the last that it says
/// of it.
struct CloseCase {
  static constexpr Tag tag = Tag::close_case;
};

struct RankStatistics {
  static constexpr Tag tag = Tag::account;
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
