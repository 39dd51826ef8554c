// Four floats at once, in the vectors that every 64-bit processor has.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>

namespace viaduct {

using Four = float __attribute__((vector_size(4 * sizeof(float))));

/// For a function that is compiled for each processor.
using Eight = float __attribute__((vector_size(8 * sizeof(float))));
using Sixteen = float __attribute__((vector_size(16 * sizeof(float))));

constexpr std::size_t in_fours(std::size_t count) { return (count + 3) / 4 * 4; }

inline Four load_four(const float* from) {
  Four four;
  std::memcpy(&four, from, sizeof(four));
  return four;
}

inline void store_four(Four four, float* to) { std::memcpy(to, &four, sizeof(four)); }

inline Four lesser(Four a, Four b) { return a < b ? a : b; }
inline Four greater(Four a, Four b) { return a > b ? a : b; }

inline float greatest(Four four) { return std::max({four[0], four[1], four[2], four[3]}); }

}  // namespace viaduct
