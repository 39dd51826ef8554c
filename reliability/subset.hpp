// Subset simulation (Au and Beck, 2001): a rare failure as a chain of likely steps.
#pragma once

#include "reliability/estimate.hpp"
#include "reliability/limit_state.hpp"
#include "reliability/mixture.hpp"

namespace viaduct {

/// That go on from one level to the next, each as the start of a chain.
constexpr double subset_share = 0.1;

/// The probabilities down to which a subset simulation's levels go. Either may keep them going.
struct Depth {
  double top = 1e-10;  ///< for failure at the highest speed, while that seems within reach
  double speeds = 1;   ///< for failure at ever lower speeds
};

/// What one level has to show.
struct SubsetLevel {
  double probability = 0;                       ///< of its samples' part of the space
  double acceptance = 0;                        ///< the share of their chains' steps that moved
  std::vector<std::pair<double, double>> tail;  ///< utilisations, and the chance of passing each
};

/// What a subset simulation found.
struct Subsets {
  Fragility fragility;
  std::vector<SubsetLevel> levels;
  std::vector<WeightedPoint>
      worst;  ///< of the last level: those that fail, or else the nearest tenth
};

/// With so many samples in each level. The chains go where the utilisation rises, and may never
/// come upon a resonance beyond a plateau. So the result needs a cross-check, and bounds nothing
/// where they saw no failure.
Subsets simulate_subsets(const LimitState& state, std::int64_t samples, std::uint64_t seed,
                         const Depth& depth);

}  // namespace viaduct
