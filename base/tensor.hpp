// Arrays of any number of dimensions, stored with the last one running fastest.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <numeric>
#include <span>
#include <string>
#include <vector>

namespace viaduct {

using Sides = std::vector<std::int64_t>;

inline std::int64_t product_of(std::span<const std::int64_t> sides) {
  return std::accumulate(sides.begin(), sides.end(), std::int64_t{1}, std::multiplies());
}

/// For sides that a file has given, whose product may be beyond any integer.
inline double rough_product_of(std::span<const std::int64_t> sides) {
  return std::accumulate(sides.begin(), sides.end(), 1.0, std::multiplies());
}

/// An array of floats with any number of dimensions, in row-major order.
struct Tensor {
  Sides sides;
  std::vector<float> values;
};
using Tensors = std::map<std::string, Tensor>;

}  // namespace viaduct
