// Exchanges of rows, as moves that a GPU can make all at once.
#pragma once

#include <algorithm>
#include <map>
#include <span>
#include <utility>
#include <vector>

namespace viaduct {

/// What a series of pivots does, in batches that are applied in turn.
struct RowMoves {
  static constexpr int pivots_in_batch = 512;  // each moves two rows, and MOST_MOVES fit a group

  /// Where a batch starts in `rows`, and its number of moves.
  struct Batch {
    int first, count;
  };

  explicit RowMoves(std::span<const int> pivots) {
    const auto count = static_cast<int>(pivots.size());
    for (int first = 0; first < count; first += pivots_in_batch) {
      std::map<int, int> sources;
      const auto source = [&](int row) -> int& {
        return sources.try_emplace(row, row).first->second;
      };
      for (int i = first; i < std::min(first + pivots_in_batch, count); ++i)
        std::swap(source(i), source(pivots[i]));
      batches.push_back({static_cast<int>(rows.size()), static_cast<int>(sources.size())});
      for (const auto& [target, from] : sources) rows.insert(rows.end(), {target, from});
    }
  }

  std::vector<int> rows;  ///< a target and its source for each move
  std::vector<Batch> batches;
};

}  // namespace viaduct
