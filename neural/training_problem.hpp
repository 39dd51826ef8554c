// All that a device must know to train a network or to apply it, but for the numbers.
#pragma once

#include <cstdint>
#include <optional>

#include "neural/layer.hpp"

namespace viaduct {

/// The rule that updates the parameters from their gradient.
enum class Optimizer { adam, sgd };
/// How the learning rate changes from epoch to epoch.
enum class RateSchedule { constant, step, exponential, cosine };

constexpr std::array<std::string_view, 4> loss_names{"mse", "mae", "binary_cross_entropy",
                                                     "cross_entropy"};
constexpr std::array<std::string_view, 2> optimizer_names{"adam", "sgd"};
constexpr std::array<std::string_view, 4> schedule_names{"constant", "step", "exponential",
                                                         "cosine"};

/// The hyperparameters of training, as the table [training] gives them.
struct TrainingOptions {
  Loss loss = MEAN_SQUARED;
  Optimizer optimizer = Optimizer::adam;
  double learning_rate = 1e-3, momentum = 0, beta1 = 0.9, beta2 = 0.999, epsilon = 1e-8;
  double l1 = 0, l2 = 0;
  RateSchedule schedule = RateSchedule::constant;
  double decay = 0.1;
  int decay_epochs = 1;
  int batch = 64, epochs = 0;
  std::uint64_t seed = 1;
  bool shuffle = true;
  std::optional<double> tolerance;
  std::optional<int> patience;

  /// Epochs count from 0.
  [[nodiscard]] double rate_in(int epoch) const;

  void serialize(auto& archive) {
    archive(loss, optimizer, learning_rate, momentum, beta1, beta2, epsilon, l1, l2, schedule,
            decay, decay_epochs, batch, epochs, seed, shuffle, tolerance, patience);
  }
};

/// The part of the data that an example belongs to. Examples are met in this order.
enum class Split { training, validation, test };

/// A network's layers and training options, with the counts and encodings of its examples.
/// A device holds the inputs of all examples, and after them the targets.
struct TrainingProblem {
  Layers layers;
  TrainingOptions training_options;
  std::array<int, 3> counts{};  ///< by split
  Encoding inputs = AS_FLOATS, targets = AS_LABEL;

  [[nodiscard]] int count(Split split) const { return counts.at(static_cast<int>(split)); }
  [[nodiscard]] int start(Split split) const;
  [[nodiscard]] int end(Split split) const { return start(split) + count(split); }
  [[nodiscard]] int examples() const { return end(Split::test); }

  /// Of one example.
  [[nodiscard]] std::size_t input_bytes() const;
  [[nodiscard]] std::size_t target_bytes() const;
  [[nodiscard]] std::size_t first_target_byte() const;

  /// One row has no spread to normalise, so where it would be left over it joins the batch before.
  [[nodiscard]] int batch_at(int position, Split split) const;
  [[nodiscard]] int largest_batch() const;
  /// The layer whose result the loss reads: for a cross-entropy, before the softmax or the sigmoid.
  [[nodiscard]] int scored_layer() const;

  /// The example at each position. Those for validation are drawn once, by the seed.
  [[nodiscard]] std::vector<int> order_in(int epoch) const;

  void serialize(auto& archive) { archive(layers, training_options, counts, inputs, targets); }
};

}  // namespace viaduct
