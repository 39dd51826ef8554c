// The learning rates, the batches and the order of the examples in training.
#include "neural/training_problem.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "neural/draws.hpp"

namespace viaduct {
namespace {

std::size_t bytes_of(Encoding encoding, const Extent& extent) {
  const std::size_t entries = encoding == AS_LABEL ? 1 : size_of(extent);
  return entries * (encoding == AS_BYTES ? 1 : sizeof(float));
}

// std::shuffle differs from one library to the next.
void shuffle(std::span<int> order, std::mt19937_64 draws) {
  for (std::size_t left = order.size(); left > 1; --left)
    std::swap(order[left - 1], order[draws() % left]);
}

}  // namespace

double TrainingOptions::rate_in(int epoch) const {
  const int decays = epoch / decay_epochs;
  if (schedule == RateSchedule::constant) return learning_rate;
  if (schedule != RateSchedule::cosine) return learning_rate * std::pow(decay, decays);
  return learning_rate * (1 + std::cos(std::numbers::pi * epoch / epochs)) / 2;
}

int TrainingProblem::start(Split split) const {
  return std::accumulate(counts.begin(), counts.begin() + static_cast<int>(split), 0);
}

std::size_t TrainingProblem::input_bytes() const { return bytes_of(inputs, layers.front().extent); }
std::size_t TrainingProblem::target_bytes() const {
  return bytes_of(targets, layers.back().extent);
}
std::size_t TrainingProblem::first_target_byte() const {
  return (examples() * input_bytes() + sizeof(float) - 1) / sizeof(float) * sizeof(float);
}

int TrainingProblem::batch_at(int position, Split split) const {
  const int left = end(split) - position;
  const bool takes_one_more = split == Split::training && left == training_options.batch + 1 &&
                              std::ranges::count(layers, LayerType::batch_norm, &Layer::type) > 0;
  return takes_one_more ? left : std::min(left, training_options.batch);
}

int TrainingProblem::largest_batch() const {
  return std::min(training_options.batch + 1, std::ranges::max(counts));
}

int TrainingProblem::scored_layer() const {
  const Layer& last = layers.back();
  const bool is_passed_over =
      training_options.loss == CROSS_ENTROPY
          ? last.type == LayerType::softmax
          : training_options.loss == BINARY_CROSS_ENTROPY && last.activation == SIGMOID;
  return is_passed_over ? last.inputs.front() : static_cast<int>(layers.size()) - 1;
}

std::vector<int> TrainingProblem::order_in(int epoch) const {
  std::vector<int> order(examples());
  std::iota(order.begin(), order.end(), 0);
  if (count(Split::validation) > 0) {
    shuffle(std::span(order).first(end(Split::validation)),
            draws_for(Draw::split, training_options.seed));
    std::sort(order.begin(), order.begin() + end(Split::training));
  }
  if (training_options.shuffle)
    shuffle(std::span(order).first(end(Split::training)),
            draws_for(Draw::order, training_options.seed, epoch));
  return order;
}

}  // namespace viaduct
