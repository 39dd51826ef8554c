// A network's random numbers. The C++ standard fixes their every bit.
#pragma once

#include <cstdint>
#include <random>

namespace viaduct {

/// What random numbers are drawn for. Each purpose has a sequence of its own.
enum class Draw { weights, split, order, dropout };

inline std::mt19937_64 draws_for(Draw purpose, std::uint64_t seed, std::uint64_t epoch = 0) {
  constexpr std::uint64_t golden = 0x9e3779b97f4a7c15;  // keeps near seeds apart
  return std::mt19937_64(seed * golden + 4 * epoch + static_cast<std::uint64_t>(purpose));
}

}  // namespace viaduct
