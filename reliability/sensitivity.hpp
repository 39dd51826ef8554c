// Sobol's indices: the share of the utilisation's variance that each input causes.
#pragma once

#include "reliability/limit_state.hpp"

namespace viaduct {

/// An estimate of a share of the utilisation's variance.
struct SobolIndex {
  double value = 0, low = 0, high = 0;  ///< with its 95 % interval
};

/// The first-order and total Sobol indices of one group of inputs.
struct Influence {
  std::vector<std::size_t> inputs;  ///< none for the noise
  SobolIndex first, total;          ///< alone, and with all that it does together with others
};

/// One for each group of dimensions, and then one for any noise. Each takes `samples` trials, and
/// all share twice as many more. Empty if the utilisation does not vary.
std::vector<Influence> sobol_indices(const LimitState& state,
                                     std::vector<std::vector<std::size_t>> groups,
                                     std::int64_t samples, std::uint64_t seed);

}  // namespace viaduct
