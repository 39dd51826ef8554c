// What a tile of a transform reads or writes.
#pragma once

#include <cstddef>

#include "base/dense.hpp"

namespace viaduct::wavelet {

/// A block of one of a transform's inputs, or of one of its outputs.
struct Piece {
  std::size_t array = 0;
  Block block;
};

}  // namespace viaduct::wavelet
