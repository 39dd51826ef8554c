// Training from the first epoch to the last: validation, when to stop, and which model to keep.
#pragma once

#include <optional>
#include <vector>

#include "neural/learner.hpp"

namespace viaduct {

/// Why training has stopped, or `none` while it goes on.
enum class Conclusion { none, epochs, tolerance, patience, diverged };
constexpr std::array<std::string_view, 5> ending_names{"untrained", "epochs", "tolerance",
                                                       "patience", "diverged"};

/// The mean loss and accuracy over examples. Those of training are taken as it goes, with dropout.
struct Metrics {
  double loss = 0, accuracy = 0;

  void serialize(auto& archive) { archive(loss, accuracy); }
};

/// One epoch's row of the training history: its learning rate, its time and its metrics.
struct EpochRecord {
  double learning_rate = 0, seconds = 0;
  Metrics training;
  std::optional<Metrics> validation;

  void serialize(auto& archive) { archive(learning_rate, seconds, training, validation); }
};

/// How far training has come. With the learner's state, it is all that a checkpoint needs.
struct TrainingState {
  std::vector<EpochRecord> epochs;
  DataCursor cursor;
  double seconds = 0;  ///< of training, in this epoch
  Conclusion ending = Conclusion::none;
  /// That of the last epoch to end well or, with a patience, of the one that validated best.
  std::vector<float> model;
  int model_epoch = 0;  ///< counting from 1

  /// Null while the model is the one that training began with.
  [[nodiscard]] const EpochRecord* kept() const {
    return model_epoch > 0 ? &epochs[model_epoch - 1] : nullptr;
  }

  void serialize(auto& archive) { archive(epochs, cursor, seconds, ending, model, model_epoch); }
};

/// The driver of training, epoch by epoch, which validates and decides when to stop. The problem
/// and the learner must outlive it.
class TrainingLoop {
 public:
  TrainingLoop(const TrainingProblem& problem, Learner& learner)
      : problem_(&problem), learner_(&learner) {}

  /// Trains for a moment, and at most to the end of the epoch.
  void advance(TrainingState& training_state);

  /// Of the learner's present model. `take` is called after each moment's work.
  Metrics examine(Split split, BatchRange::Aim aim,
                  const std::function<void(const BatchesDone&)>& take = {});

 private:
  BatchesDone run(BatchRange batch_range);
  void end_epoch(TrainingState& training_state);

  const TrainingProblem* problem_;
  Learner* learner_;
  int epoch_ = 0;
  std::array<int, 3> batches_{1, 1, 1};  // that fill a moment, by aim
};

}  // namespace viaduct
