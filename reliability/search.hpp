// Searches for rare failures: which method runs, what checks it, and when it stops.
#pragma once

#include "reliability/analysis.hpp"
#include "reliability/importance.hpp"

namespace viaduct {

/// That cross-check a subset simulation with so many in a level.
constexpr std::int64_t checking_samples(std::int64_t level) {
  return std::max<std::int64_t>(level / 2, 500);
}

/// With the options' scheme, samples and precision.
RareFailures search_by_scheme(const ReliabilityOptions& reliability_options, const Goal& goal,
                              const LimitState& state, const Fitter& fit, std::uint64_t seed);

/// By importance sampling, in growing rounds until the goal's target is clearly met or missed.
Fragility search_until_settled(const Goal& goal, const LimitState& model, std::int64_t max_trials,
                               std::uint64_t seed);

}  // namespace viaduct
