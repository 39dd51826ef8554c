// Where everything lies in a device's one stretch of floats. A step needs no other memory.
#pragma once

#include "neural/model.hpp"
#include "neural/training_problem.hpp"

namespace viaduct {

/// The memory plan of a network: the offset of each of its arrays in a device's one buffer.
struct Arena {
  struct Own {
    Place value = 0, gradient = 0;
    Place kept = 0;       ///< for the way back: a pool's choices, or a batch's moments
    bool learns = false;  ///< whether it, or any layer before it, has parameters
  };

  /// For a device that takes at most so many rows of a batch.
  Arena(const TrainingProblem& problem, int rows, bool device_convolves);

  bool convolves;     ///< if not, there is room for patches
  ModelLayout model;  ///< at 0
  Place first_moments = 0, second_moments = 0;
  Place state_size = 0;  ///< of the model and the optimiser's moments, which follow it
  Place gradient = 0;
  Place penalised = 0;  ///< a one for each `alignment` weights, and a zero for other parameters
  Place clock = 0, order = 0;
  Place marks = 0;  ///< the loss and the hit at each position
  Place targets = 0;
  std::vector<Own> layers;

  // Room that layers use in turn.
  Place zeros = 0, totals = 0, sums = 0, spare_gradient = 0, patches = 0;
  std::array<Place, 2> partial_sums{};

  Place size = 0;
};

}  // namespace viaduct
