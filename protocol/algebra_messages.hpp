// What the master asks of the servers that hold matrices together.
#pragma once

#include <vector>

#include "algebra/command.hpp"
#include "algebra/panel_broadcaster.hpp"
#include "protocol/tags.hpp"

namespace viaduct {

/// The request that these ranks form a process grid, until the case is closed.
struct CreateProcessGrid {
  static constexpr Tag tag = Tag::create_process_grid;
  std::vector<int> ranks;
  std::int64_t tile = 0;
  Transport shortest = Transport::nccl;

  void serialize(auto& archive) { archive(ranks, tile, shortest); }
};

/// The request to carry out a command, which goes to all servers of the grid.
struct Perform {
  static constexpr Tag tag = Tag::perform;
  Command command;

  void serialize(auto& archive) { archive(command); }
};

/// The answer to CreateProcessGrid, Perform and StoreBlock.
struct Performed {
  static constexpr Tag tag = Tag::performed;
  Outcome outcome;

  void serialize(auto& archive) { archive(outcome); }
};

/// The request to store or fetch a block of a distributed matrix.
/// The server's own entries of a block travel as an array: after a store, and in answer to a fetch.
template <Tag What>
struct BlockRequest {
  static constexpr Tag tag = What;
  MatrixId matrix = 0;
  Block block;
  bool by_rows = false;

  void serialize(auto& archive) { archive(matrix, block, by_rows); }
};
using StoreBlock = BlockRequest<Tag::store_block>;
using FetchBlock = BlockRequest<Tag::fetch_block>;

}  // namespace viaduct
