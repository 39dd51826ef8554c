// Whether a finished training has made its model worse, or no better.
#pragma once

#include "neural/training_loop.hpp"

namespace viaduct {

/// The losses that show what a training has done. They are taken on the same training examples.
struct LossCheck {
  double untrained = 0;  ///< the higher of the first model's and of a drawn one's
  double kept = 0;       ///< of the model that is kept
  double first_step =
      0;  ///< of the first model while it trains, with dropout and a batch's moments

  /// Whether the loss became NaN or rose far, and the model kept is of no use.
  [[nodiscard]] bool has_diverged(const TrainingState& state) const;
  /// Whether any epoch's loss was far above an untrained model's.
  [[nodiscard]] bool has_exploded(const TrainingState& state) const;
  /// Whether the last epoch's loss rose in that way, whichever model is kept.
  [[nodiscard]] bool has_risen_at_end(const TrainingState& state) const;
  [[nodiscard]] bool has_learnt() const { return kept < 0.98 * untrained; }
};

/// `first` is the model that training began with. This spoils the learner's state.
LossCheck check_loss(const TrainingProblem& problem, Learner& learner, std::span<const float> first,
                     std::span<const float> kept);

}  // namespace viaduct
