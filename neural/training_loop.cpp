// Training from the first epoch to the last.
#include "neural/training_loop.hpp"

#include <algorithm>
#include <cmath>

#include "base/stopwatch.hpp"

namespace viaduct {
namespace {

Metrics grade_of(const MetricSums& marks, int examples) {
  return {marks.loss / examples, marks.hits / examples};
}

}  // namespace

BatchesDone TrainingLoop::run(BatchRange batch_range) {
  constexpr double moment_seconds = 0.2;
  constexpr std::size_t max_predictions = 1 << 20;
  int& batches = batches_.at(static_cast<int>(batch_range.aim));
  batch_range.epoch = epoch_;
  batch_range.batches = batches;
  const Stopwatch watch;
  BatchesDone done = learner_->run(batch_range);
  if (watch.seconds() < moment_seconds / 2 &&
      done.reached.position < problem_->end(batch_range.split) &&
      done.predictions.size() < max_predictions)
    batches *= 2;
  return done;
}

void TrainingLoop::advance(TrainingState& training_state) {
  const Stopwatch watch;
  epoch_ = static_cast<int>(training_state.epochs.size());
  training_state.cursor = run({.from = training_state.cursor}).reached;
  training_state.seconds += watch.seconds();
  if (!std::isfinite(training_state.cursor.marks.loss)) {
    training_state.ending = Conclusion::diverged;
  } else if (training_state.cursor.position == problem_->end(Split::training)) {
    end_epoch(training_state);
  }
}

Metrics TrainingLoop::examine(Split split, BatchRange::Aim aim,
                              const std::function<void(const BatchesDone&)>& take) {
  DataCursor cursor{problem_->start(split)};
  while (cursor.position < problem_->end(split)) {
    const BatchesDone done = run({.aim = aim, .split = split, .from = cursor});
    cursor = done.reached;
    if (take) take(done);
  }
  return grade_of(cursor.marks, problem_->count(split));
}

// The epoch's last update has not been tried yet. Its model is good only once it has marked some
// examples: those for validation, or else one batch.
void TrainingLoop::end_epoch(TrainingState& training_state) {
  const TrainingOptions& training_options = problem_->training_options;
  EpochRecord record{training_options.rate_in(epoch_), training_state.seconds,
                     grade_of(training_state.cursor.marks, problem_->count(Split::training))};
  if (problem_->count(Split::validation) > 0)
    record.validation = examine(Split::validation, BatchRange::Aim::mark);
  const double trial =
      record.validation
          ? record.validation->loss
          : learner_->run({.aim = BatchRange::Aim::mark, .epoch = epoch_}).reached.marks.loss;
  std::vector<float> model = learner_->state(false);
  if (!std::isfinite(trial) ||
      !std::ranges::all_of(model, [](float x) { return std::isfinite(x); })) {
    training_state.ending = Conclusion::diverged;
    return;
  }

  training_state.epochs.push_back(record);
  training_state.cursor = {.steps = training_state.cursor.steps};
  training_state.seconds = 0;
  const int done = epoch_ + 1;
  if (!training_options.patience || done == 1 || trial < training_state.kept()->validation->loss) {
    training_state.model = std::move(model);
    training_state.model_epoch = done;
  }
  if (training_options.tolerance && record.training.loss <= *training_options.tolerance) {
    training_state.ending = Conclusion::tolerance;
  } else if (training_options.patience &&
             done - training_state.model_epoch >= *training_options.patience) {
    training_state.ending = Conclusion::patience;
  } else if (done == training_options.epochs) {
    training_state.ending = Conclusion::epochs;
  }
}

}  // namespace viaduct
