// Random numbers that are functions of their arguments alone, and so the same in any order.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace viaduct {

double normal_cdf(double z);
double normal_quantile(double probability);

/// Philox 4x32-10.
std::array<std::uint32_t, 4> random_bits(std::uint64_t seed, std::uint64_t sample,
                                         std::uint32_t stream, std::uint32_t block);
/// Whose draws have nothing in common with this seed's, or with those of another part.
std::uint64_t subseed(std::uint64_t seed, std::uint64_t part);

/// Uniform in (0, 1), from a stream's first block.
double uniform_draw(std::uint64_t seed, std::uint64_t sample, std::uint32_t stream);

/// Each run of `size` samples has one in each of that many equal parts of (0, 1).
double latin_draw(std::uint64_t seed, std::uint64_t sample, std::uint32_t stream,
                  std::uint64_t size);

constexpr int scrambles = 16;
constexpr std::size_t max_sobol_dimensions = 2000;
/// Samples take turns among `scrambles` independent copies of Sobol's sequence, each under Owen's
/// nested scrambling. The differences between the copies show their error.
double sobol_draw(std::uint64_t seed, std::uint64_t sample, std::size_t dimension);

}  // namespace viaduct
