// Which server holds which entries: tiles are dealt in turn to the rows and columns of a grid.
#pragma once

#include <algorithm>
#include <cstdint>

#include "base/dense.hpp"

namespace viaduct {

/// The rows of a matrix, or its columns, as one of the holders sees them.
struct Axis {
  std::int64_t tile = longest_side;
  int holders = 1, holder = 0;

  [[nodiscard]] int holder_of(std::int64_t index) const {
    return static_cast<int>(index / tile % holders);
  }
  /// How many of its own lie below an index, which for one of its own is the place that it has.
  [[nodiscard]] std::int64_t own_below(std::int64_t index) const {
    const std::int64_t round = tile * holders;
    return index / round * tile + std::clamp<std::int64_t>(index % round - holder * tile, 0, tile);
  }
  [[nodiscard]] std::int64_t index_of(std::int64_t own) const {
    return (own / tile * holders + holder) * tile + own % tile;
  }
};

/// A two-dimensional block-cyclic distribution of a matrix, as one server sees it.
struct Partition {
  Axis rows, columns;

  /// As near a square as that many servers make, with no more columns than rows.
  static Partition grid(int servers, int rank, std::int64_t tile) {
    int columns = 1;
    for (int count = 2; count * count <= servers; ++count) {
      if (servers % count == 0) columns = count;
    }
    if (servers == 1) return {};
    return {{tile, servers / columns, rank / columns}, {tile, columns, rank % columns}};
  }

  /// Each server has whole columns, as factorisations like it.
  [[nodiscard]] Partition in_one_row() const {
    return {{tile(), 1, 0}, {tile(), rows.holders * columns.holders, rank()}};
  }

  [[nodiscard]] std::int64_t tile() const { return rows.tile; }
  [[nodiscard]] int rank() const { return rows.holder * columns.holders + columns.holder; }
  [[nodiscard]] int rank_of(Block tile) const {
    return rows.holder_of(tile.row) * columns.holders + columns.holder_of(tile.column);
  }
  [[nodiscard]] Tiling tiles(const Shape& shape) const { return {shape.whole(), tile(), tile()}; }

  /// Where its own entries of a block lie in its share.
  [[nodiscard]] Block own(Block block) const {
    const std::int64_t row = rows.own_below(block.row);
    const std::int64_t column = columns.own_below(block.column);
    return {row, column, rows.own_below(block.row + block.rows) - row,
            columns.own_below(block.column + block.columns) - column};
  }

  /// Calls `take(first in the block, first in its own part, count)` for each run of its own
  /// entries, where both are packed in the same order.
  template <class Take>
  void for_each_run(Block block, bool by_rows, const Take& take) const {
    if (by_rows) return Partition{columns, rows}.for_each_run(block.transposed(), false, take);
    const Block part = own(block);
    for (std::int64_t j = 0; j < part.columns; ++j) {
      const std::int64_t start = (columns.index_of(part.column + j) - block.column) * block.rows;
      for (std::int64_t i = 0; i < part.rows;) {
        const std::int64_t row = rows.index_of(part.row + i);
        const std::int64_t count = std::min(rows.tile - row % rows.tile, part.rows - i);
        take(start + row - block.row, j * part.rows + i, count);
        i += count;
      }
    }
  }
};

}  // namespace viaduct
