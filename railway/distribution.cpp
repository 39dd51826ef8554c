// The distributions that a property may have, and the random numbers that draw from them.
#include "railway/distribution.hpp"

#include <Random123/philox.h>
#include <boost/math/special_functions/erf.hpp>

#include <cmath>
#include <numbers>

namespace viaduct {

double normal_quantile(double probability) {
  using namespace boost::math::policies;
  return -std::numbers::sqrt2 *
         boost::math::erfc_inv(2 * probability, make_policy(promote_double<false>()));
}

double Distribution::quantile(double probability) const {
  switch (kind) {
    case Kind::normal:
      return mean + sd * normal_quantile(probability);
    case Kind::lognormal: {
      const double variance = std::log1p((sd / mean) * (sd / mean));
      return mean * std::exp(std::sqrt(variance) * normal_quantile(probability) - variance / 2);
    }
    case Kind::gumbel: {
      const double scale = sd * std::sqrt(6.0) / std::numbers::pi;
      return mean - scale * (std::numbers::egamma + std::log(-std::log(probability)));
    }
    case Kind::uniform:
      break;
  }
  return low + (high - low) * probability;
}

std::array<std::uint32_t, 4> random_bits(std::uint64_t seed, std::uint64_t sample,
                                         std::uint32_t stream, std::uint32_t block) {
  const auto low = [](std::uint64_t x) { return static_cast<std::uint32_t>(x); };
  return std::to_array(r123::Philox4x32()({{low(sample), low(sample >> 32U), stream, block}},
                                          {{low(seed), low(seed >> 32U)}})
                           .v);
}

double uniform_draw(std::uint64_t seed, std::uint64_t sample, std::uint32_t stream) {
  const auto bits = random_bits(seed, sample, stream, 0);
  const std::uint64_t top_52 = (std::uint64_t{bits[0]} << 20U) | (bits[1] >> 12U);
  return (static_cast<double>(top_52) + 0.5) * 0x1p-52;
}

}  // namespace viaduct
