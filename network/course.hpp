// Training from the first epoch to the last: validation, when to stop, and which model to keep.
#pragma once

#include <optional>
#include <vector>

#include "network/learner.hpp"

namespace viaduct {

enum class Conclusion { none, epochs, tolerance, patience, diverged };
constexpr std::array<std::string_view, 5> ending_names{"untrained", "epochs", "tolerance",
                                                       "patience", "diverged"};

/// Means over the examples. Those of training are taken as it goes, with dropout.
struct Grade {
  double loss = 0, accuracy = 0;

  void serialize(auto& archive) { archive(loss, accuracy); }
};

struct EpochRecord {
  double learning_rate = 0, seconds = 0;
  Grade training;
  std::optional<Grade> validation;

  void serialize(auto& archive) { archive(learning_rate, seconds, training, validation); }
};

/// With the learner's state, all that a checkpoint needs.
struct Transcript {
  std::vector<EpochRecord> epochs;
  Bookmark bookmark;
  double seconds = 0;  ///< of training, in this epoch
  Conclusion ending = Conclusion::none;
  /// That of the last epoch to end well or, with a patience, of the one that validated best.
  std::vector<float> model;
  int model_epoch = 0;  ///< counting from 1

  /// Null while the model is the one that training began with.
  [[nodiscard]] const EpochRecord* kept() const {
    return model_epoch > 0 ? &epochs[model_epoch - 1] : nullptr;
  }

  void serialize(auto& archive) { archive(epochs, bookmark, seconds, ending, model, model_epoch); }
};

/// The lesson and the learner must outlive it.
class Course {
 public:
  Course(const Lesson& lesson, Learner& learner) : lesson_(&lesson), learner_(&learner) {}

  /// Trains for a moment, and at most to the end of the epoch.
  void advance(Transcript& transcript);

  /// Of the learner's present model. `take` is called after each moment's work.
  Grade examine(Split split, Stint::Aim aim,
                const std::function<void(const StintDone&)>& take = {});

 private:
  StintDone run(Stint stint);
  void end_epoch(Transcript& transcript);

  const Lesson* lesson_;
  Learner* learner_;
  int epoch_ = 0;
  std::array<int, 3> batches_{1, 1, 1};  // that fill a moment, by aim
};

}  // namespace viaduct
