// The distributions that a property may have, and the random numbers that draw from them.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace viaduct {

constexpr std::array<std::string_view, 4> distribution_names{"normal", "lognormal", "gumbel",
                                                             "uniform"};

struct Distribution {
  enum class Kind { normal, lognormal, gumbel, uniform };

  Kind kind = Kind::normal;
  double mean = 0, sd = 0;   ///< of the value itself, also when it is lognormal
  double low = 0, high = 0;  ///< when it is uniform

  [[nodiscard]] double quantile(double probability) const;

  void serialize(auto& archive) { archive(kind, mean, sd, low, high); }
};

double normal_quantile(double probability);

/// A function of its arguments alone (Philox 4x32-10).
std::array<std::uint32_t, 4> random_bits(std::uint64_t seed, std::uint64_t sample,
                                         std::uint32_t stream, std::uint32_t block);
/// Uniform in (0, 1), from a stream's first block.
double uniform_draw(std::uint64_t seed, std::uint64_t sample, std::uint32_t stream);

}  // namespace viaduct
