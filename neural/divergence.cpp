// Sets a trained model's loss beside an untrained one's.
#include "neural/divergence.hpp"

#include <algorithm>

#include "neural/model.hpp"

namespace viaduct {
namespace {

constexpr double far_rise = 10, clear_rise = 2;

double epoch_loss(const EpochRecord& epoch) { return epoch.training.loss; }

}  // namespace

bool LossCheck::has_exploded(const TrainingState& state) const {
  return std::ranges::any_of(state.epochs, [&](const EpochRecord& epoch) {
    return epoch_loss(epoch) > far_rise * std::max(untrained, first_step);
  });
}

// It is either well above an untrained model's, or has lost most of what it had gained.
bool LossCheck::has_risen_at_end(const TrainingState& state) const {
  if (state.epochs.empty()) return false;
  const double last = epoch_loss(state.epochs.back());
  const double lowest = epoch_loss(std::ranges::min(state.epochs, {}, epoch_loss));
  const double start = std::max(untrained, first_step);
  return last > clear_rise * start || (last > start / clear_rise && last > far_rise * lowest);
}

// After an explosion most units are dead, and the loss falls back only to that of a plain guess.
bool LossCheck::has_diverged(const TrainingState& state) const {
  const bool keeps_last = state.model_epoch == std::ssize(state.epochs);
  const bool has_risen = state.ending == Conclusion::diverged || has_exploded(state) ||
                         (keeps_last && has_risen_at_end(state));
  const bool has_recovered = kept < untrained / clear_rise;  // which NaN has not
  return has_risen ? !has_recovered : kept > far_rise * std::max(untrained, first_step);
}

LossCheck check_loss(const TrainingProblem& problem, Learner& learner, std::span<const float> first,
                     std::span<const float> kept) {
  constexpr int enough_examples = 512;
  const auto loss_of = [&](std::span<const float> model, BatchRange::Aim aim, int batches) {
    learner.restore(model);
    const DataCursor reached = learner.run({.aim = aim, .batches = batches}).reached;
    return reached.marks.loss / reached.position;
  };
  const int batches = 1 + (enough_examples - 1) / problem.training_options.batch;
  const auto marked = [&](std::span<const float> model) {
    return loss_of(model, BatchRange::Aim::mark, batches);
  };
  const std::vector<float> drawn = ModelLayout(problem.layers).drawn(problem.training_options.seed);
  return {.untrained = std::ranges::equal(first, drawn) ? marked(first)
                                                        : std::max(marked(first), marked(drawn)),
          .kept = marked(kept),
          .first_step = loss_of(first, BatchRange::Aim::learn, 1)};
}

}  // namespace viaduct
