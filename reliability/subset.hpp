// Subset simulation (Au and Beck, 2001): a rare failure as a chain of likely steps.
#pragma once

#include "reliability/estimate.hpp"
#include "reliability/limit_state.hpp"

namespace viaduct {

/// That go on from one level to the next, each as the start of a chain.
constexpr double subset_share = 0.1;

/// How far down the levels go. Any of the three may keep them going.
struct Depth {
  double top = 1e-10;  ///< for failure at the highest speed, while that seems within reach
  double sure = 1;     ///< for the same, however far off it seems
  double speeds = 1;   ///< for failure at ever lower speeds
};

struct SubsetLevel {
  double probability = 0;                       ///< of its samples' part of the space
  double acceptance = 0;                        ///< the share of their chains' steps that moved
  std::vector<std::pair<double, double>> tail;  ///< utilisations, and the chance of passing each
};

struct Subsets {
  Fragility fragility;
  std::vector<SubsetLevel> levels;
  std::vector<Trial> worst;  ///< of the last level: those that fail, or else the nearest tenth
};

/// With so many samples in each level.
Subsets simulate_subsets(const LimitState& state, std::int64_t samples, std::uint64_t seed,
                         const Depth& depth);

}  // namespace viaduct
