// What the layers write a tape with.
#pragma once

#include "neural/tape.hpp"

namespace viaduct {

/// A builder to which the layers add the instructions of one step, for one device's rows.
class TapeWriter {
 public:
  TapeWriter(const TrainingProblem& its_problem, const Arena& its_arena, BatchShare its_share)
      : problem(its_problem), arena(its_arena), share(its_share) {}

  /// Of what follows.
  void label(std::string_view layer, std::string_view operation);

  void add(const TensorCall& call);
  void add(const TensorProduct& product);
  void add(const Convolution& convolution);
  void add(const Pooling& pooling);

  /// Over the pixels and channels of a batch of such images.
  void add_for(const Extent& extent, TensorCall call);
  /// Of a kernel that sums some of `count` rows into `at[0]`, in `per_lane` rows of its lanes.
  void add_sum(TensorCall call, int per_lane, Place result);

  [[nodiscard]] int pixels(const Extent& extent) const { return share.rows * pixels_of(extent); }
  Tape take() { return std::move(tape_); }

  const TrainingProblem& problem;
  const Arena& arena;
  const BatchShare share;

 private:
  void append(const Instruction& instruction);
  void add_unfolded(const Convolution& convolution);

  std::string_view layer_, operation_;
  Tape tape_;
};

// A layer's part in a step, by its number.
void write_forward(TapeWriter& tape, int layer, bool learns);
/// Takes its gradient back through its activation, and finds those of its parameters.
void write_own_gradients(TapeWriter& tape, int layer);
/// After that, puts the gradient of one of its inputs at `result`.
void write_input_gradient(TapeWriter& tape, int layer, std::size_t which, Place result);

}  // namespace viaduct
