// A server's wavelet transforms.
#pragma once

#include "apps/wavelet/haar.hpp"
#include "gpuserver/server.hpp"
#include "protocol/tags.hpp"

namespace viaduct::wavelet {

/// A request that a server transform one tile of signals.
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

RequestHandler request_handler(const Link& link, Device& device, bool is_gpu);

}  // namespace viaduct::wavelet
