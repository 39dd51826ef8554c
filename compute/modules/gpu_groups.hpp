// How many groups of threads each kernel of algebra and of networks takes.
#pragma once

#include <algorithm>
#include <bit>

#include "compute/stream.hpp"
#include "compute/tensor_device.hpp"

namespace viaduct {

constexpr int gpu_group_size = 256;

inline std::size_t groups_for_runs(const Shape& shape) {
  return Tiling{shape.whole(), 8192, 1}.count();
}

inline std::size_t groups_for_threads(std::int64_t threads) {
  return (threads + gpu_group_size - 1) / gpu_group_size;
}

/// Threads that share a sum. Each waits for no more than eight rows in turn.
inline int slices_for(const TensorCall& call) {
  const long rows = SUMS_OF(call.kind) > 0 ? std::min<long>(call.count, ROWS_IN_A_SUM) : 0;
  return static_cast<int>(std::bit_ceil<unsigned long>(rows / 8));
}

inline std::size_t groups_for_call(const TensorCall& call) {
  return groups_for_threads(std::int64_t{call.rows} * call.lanes * slices_for(call));
}

inline std::size_t groups_for_haar(const Shape& signal) {
  return (signal.entries() + haar_tile - 1) / haar_tile;
}

inline std::size_t groups_for_product(ProductKernel kernel, const Shape& c) {
  return kernel == ProductKernel::naive ? groups_for_threads(c.entries())
                                        : Tiling{c.whole(), 64, 64}.count();
}

}  // namespace viaduct
