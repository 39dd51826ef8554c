// Random numbers that are functions of their arguments alone.
#include "reliability/random.hpp"

#include <Random123/philox.h>
#include <boost/math/special_functions/erf.hpp>
#include <boost/random/sobol.hpp>

#include <bit>
#include <cmath>
#include <numbers>
#include <vector>

namespace viaduct {
namespace {

/// The finaliser of SplitMix64 (Steele, Lea and Flood, 2014).
std::uint64_t stirred(std::uint64_t x) {
  x = (x ^ (x >> 30U)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27U)) * 0x94d049bb133111eb;
  return x ^ (x >> 31U);
}

/// A Feistel network permutes a power of four, and is repeated until it lands below the size.
std::uint64_t permuted(std::uint64_t index, std::uint64_t size, std::uint64_t key) {
  constexpr std::uint64_t rounds = 8;
  const unsigned half = std::bit_width(size) / 2 + 1;
  const std::uint64_t mask = (std::uint64_t{1} << half) - 1;
  do {
    for (std::uint64_t round = 0; round < rounds; ++round) {
      const std::uint64_t low = index & mask;
      index = (low << half) | (((index >> half) ^ stirred(key + rounds * low + round)) & mask);
    }
  } while (index >= size);
  return (index + key % size) % size;
}

using Directions = std::array<std::uint32_t, 32>;

/// Joe and Kuo's. Boost walks the points in Gray's order from the second, so it comes to the one
/// with only bit k set after 2^(k+1) - 2 others.
const Directions& sobol_directions(std::size_t dimension) {
  static const std::vector<Directions> all = [] {
    std::vector<Directions> found(max_sobol_dimensions);
    boost::random::sobol engine(max_sobol_dimensions);
    for (unsigned bit = 0; bit < 32; ++bit) {
      engine.seed((std::uint64_t{2} << bit) - 2);
      for (Directions& own : found) own.at(bit) = engine() >> 32U;
    }
    return found;
  }();
  return all.at(dimension);
}

}  // namespace

double normal_cdf(double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; }

double normal_quantile(double probability) {
  using namespace boost::math::policies;
  return -std::numbers::sqrt2 *
         boost::math::erfc_inv(2 * probability, make_policy(promote_double<false>()));
}

std::array<std::uint32_t, 4> random_bits(std::uint64_t seed, std::uint64_t sample,
                                         std::uint32_t stream, std::uint32_t block) {
  const auto low = [](std::uint64_t x) { return static_cast<std::uint32_t>(x); };
  return std::to_array(r123::Philox4x32()({{low(sample), low(sample >> 32U), stream, block}},
                                          {{low(seed), low(seed >> 32U)}})
                           .v);
}

std::uint64_t subseed(std::uint64_t seed, std::uint64_t part) {
  const auto bits = random_bits(seed, part, ~0U, ~0U);
  return (std::uint64_t{bits[0]} << 32U) | bits[1];
}

double uniform_draw(std::uint64_t seed, std::uint64_t sample, std::uint32_t stream) {
  const auto bits = random_bits(seed, sample, stream, 0);
  const std::uint64_t top_52 = (std::uint64_t{bits[0]} << 20U) | (bits[1] >> 12U);
  return (static_cast<double>(top_52) + 0.5) * 0x1p-52;
}

double latin_draw(std::uint64_t seed, std::uint64_t sample, std::uint32_t stream,
                  std::uint64_t size) {
  const std::uint64_t part =
      permuted(sample % size, size, subseed(subseed(seed, stream), sample / size));
  const double share = static_cast<double>(part) + uniform_draw(seed, sample, stream);
  return std::min(share / static_cast<double>(size), std::nextafter(1.0, 0.0));
}

// Each binary digit is flipped, or not, by a hash of those before it.
double sobol_draw(std::uint64_t seed, std::uint64_t sample, std::size_t dimension) {
  const Directions& directions = sobol_directions(dimension);
  std::uint64_t point = 0;
  for (std::uint64_t index = sample / scrambles; index != 0; index &= index - 1)
    point ^= directions.at(std::countr_zero(index));
  const std::uint64_t key = subseed(seed, dimension * scrambles + sample % scrambles);
  const std::uint64_t marked = point | (std::uint64_t{1} << 32U);  // so that zeros have a length
  for (unsigned bit = 0; bit < 32; ++bit)
    point ^= (stirred(key + (marked >> (bit + 1))) >> 63U) << bit;
  return (static_cast<double>((point << 20U) | (stirred(key + marked) >> 44U)) + 0.5) * 0x1p-52;
}

}  // namespace viaduct
