// Training from the first epoch to the last.
#include "network/course.hpp"

#include <algorithm>
#include <cmath>

#include "base/stopwatch.hpp"

namespace viaduct {
namespace {

Grade grade_of(const Marks& marks, int examples) {
  return {marks.loss / examples, marks.hits / examples};
}

}  // namespace

StintDone Course::run(Stint stint) {
  constexpr double moment_seconds = 0.2;
  constexpr std::size_t most_predictions = 1 << 20;
  int& batches = batches_.at(static_cast<int>(stint.aim));
  stint.epoch = epoch_;
  stint.batches = batches;
  const Stopwatch watch;
  StintDone done = learner_->run(stint);
  if (watch.seconds() < moment_seconds / 2 && done.reached.position < lesson_->end(stint.split) &&
      done.predictions.size() < most_predictions)
    batches *= 2;
  return done;
}

void Course::advance(Transcript& transcript) {
  const Stopwatch watch;
  epoch_ = static_cast<int>(transcript.epochs.size());
  transcript.bookmark = run({.from = transcript.bookmark}).reached;
  transcript.seconds += watch.seconds();
  if (!std::isfinite(transcript.bookmark.marks.loss)) {
    transcript.ending = Conclusion::diverged;
  } else if (transcript.bookmark.position == lesson_->end(Split::training)) {
    end_epoch(transcript);
  }
}

Grade Course::examine(Split split, Stint::Aim aim,
                      const std::function<void(const StintDone&)>& take) {
  Bookmark bookmark{lesson_->start(split)};
  while (bookmark.position < lesson_->end(split)) {
    const StintDone done = run({.aim = aim, .split = split, .from = bookmark});
    bookmark = done.reached;
    if (take) take(done);
  }
  return grade_of(bookmark.marks, lesson_->count(split));
}

// The epoch's last update has not been tried yet. Its model is good only once it has marked some
// examples: those for validation, or else one batch.
void Course::end_epoch(Transcript& transcript) {
  const Regimen& regimen = lesson_->regimen;
  EpochRecord record{regimen.rate_in(epoch_), transcript.seconds,
                     grade_of(transcript.bookmark.marks, lesson_->count(Split::training))};
  if (lesson_->count(Split::validation) > 0)
    record.validation = examine(Split::validation, Stint::Aim::mark);
  const double trial =
      record.validation
          ? record.validation->loss
          : learner_->run({.aim = Stint::Aim::mark, .epoch = epoch_}).reached.marks.loss;
  std::vector<float> model = learner_->state(false);
  if (!std::isfinite(trial) ||
      !std::ranges::all_of(model, [](float x) { return std::isfinite(x); })) {
    transcript.ending = Conclusion::diverged;
    return;
  }

  transcript.epochs.push_back(record);
  transcript.bookmark = {.steps = transcript.bookmark.steps};
  transcript.seconds = 0;
  const int done = epoch_ + 1;
  if (!regimen.patience || done == 1 || trial < transcript.kept()->validation->loss) {
    transcript.model = std::move(model);
    transcript.model_epoch = done;
  }
  if (regimen.tolerance && record.training.loss <= *regimen.tolerance) {
    transcript.ending = Conclusion::tolerance;
  } else if (regimen.patience && done - transcript.model_epoch >= *regimen.patience) {
    transcript.ending = Conclusion::patience;
  } else if (done == regimen.epochs) {
    transcript.ending = Conclusion::epochs;
  }
}

}  // namespace viaduct
