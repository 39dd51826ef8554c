// What the master asks of one server for wavelets and methylation.
#pragma once

#include "algebra/haar.hpp"
#include "genome/search.hpp"
#include "protocol/tags.hpp"

namespace viaduct {

/// Its inputs follow as one array, and its outputs come back as one, stored by columns.
struct TransformTile {
  static constexpr Tag tag = Tag::transform_tile;
  Haar haar;
  std::vector<Storage> inputs;

  void serialize(auto& archive) { archive(haar, inputs); }
};

inline std::size_t bytes_of(std::span<const Shape> arrays) {
  std::size_t bytes = 0;
  for (const Shape& shape : arrays) bytes += shape.bytes();
  return bytes;
}

struct SearchChromosome {
  static constexpr Tag tag = Tag::search_chromosome;
  DmrSearch search;

  void serialize(auto& archive) { archive(search); }
};

struct ChromosomeSearched {
  static constexpr Tag tag = Tag::chromosome_searched;
  DmrFinds finds;

  void serialize(auto& archive) { archive(finds); }
};

}  // namespace viaduct
