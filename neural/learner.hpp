// A network on one device or on several, and what may be asked of it.
#pragma once

#include <string>
#include <vector>

#include "neural/training_problem.hpp"

namespace viaduct {

/// The loss and the hits, summed over examples. They are taken in their order, so the sums do not
/// depend on where a range of batches ends.
struct MetricSums {
  double loss = 0, hits = 0;

  void serialize(auto& archive) { archive(loss, hits); }
};

/// How far a pass through one split has come.
struct DataCursor {
  int position = 0;
  std::int64_t steps = 0;  ///< since training began
  MetricSums marks;

  void serialize(auto& archive) { archive(position, steps, marks); }
};

/// A run of consecutive batches to process: so many, or up to the end of the split.
struct BatchRange {
  enum class Aim { learn, mark, predict };

  Aim aim = Aim::learn;
  Split split = Split::training;
  int epoch = 0, batches = 1;
  DataCursor from;

  void serialize(auto& archive) { archive(aim, split, epoch, batches, from); }
};

/// The result of a range of batches: the cursor after it, and any predictions.
struct BatchesDone {
  DataCursor reached;
  std::vector<float> predictions;

  void serialize(auto& archive) { archive(reached, predictions); }
};

/// The time that one operation of one layer takes in a step of training.
struct StepTime {
  std::string layer, operation;
  double seconds = 0;

  void serialize(auto& archive) { archive(layer, operation, seconds); }
};

/// The interface that trains and evaluates a network, on one device or on several.
class Learner {
 public:
  virtual ~Learner() = default;

  virtual void store_examples(std::size_t first_byte, std::span<const std::byte> bytes) = 0;
  /// A model, or a whole state: the model and then the optimiser's moments.
  virtual void restore(std::span<const float> state) = 0;
  virtual std::vector<float> state(bool with_moments) = 0;
  virtual BatchesDone run(const BatchRange& batch_range) = 0;
  /// Times each part of a step by itself, which spoils the state.
  virtual std::vector<StepTime> time_step() = 0;
};

}  // namespace viaduct
