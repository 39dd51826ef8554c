// How many groups of threads each kernel of gpu_algebra.inc takes.
#pragma once

#include "compute/stream.hpp"

namespace viaduct {

constexpr int algebra_group_size = 256;

inline std::size_t groups_for_runs(const Shape& shape) {
  return Tiling{shape.whole(), 8192, 1}.count();
}

inline std::size_t groups_for_threads(std::int64_t threads) {
  return (threads + algebra_group_size - 1) / algebra_group_size;
}

inline std::size_t groups_for_haar(const Shape& signal) {
  return (signal.entries() + haar_tile - 1) / haar_tile;
}

inline std::size_t groups_for_product(ProductKernel kernel, const Shape& c) {
  return kernel == ProductKernel::naive ? groups_for_threads(c.entries())
                                        : Tiling{c.whole(), 64, 64}.count();
}

}  // namespace viaduct
