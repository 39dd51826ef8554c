// A small network that is fitted to a function of a few numbers.
#include "neural/regression.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/watch.hpp"
#include "neural/model.hpp"
#include "neural/training_loop.hpp"

namespace viaduct {
namespace {

constexpr int hidden_layers = 3, hidden_units = 32;
/// An epoch costs a server several messages, so few examples are repeated to fill one.
constexpr int min_epoch = 6400;

/// ELUs go on in straight lines beyond the examples, where a tanh would level off.
TrainingProblem regression_problem(int inputs, int examples, std::uint64_t seed) {
  TrainingProblem problem{.layers = {{.name = "input", .extent = {inputs, 1, 1}}},
                          .counts = {examples, 0, 0},
                          .targets = AS_FLOATS};
  for (int i = 0; i <= hidden_layers; ++i) {
    const bool is_last = i == hidden_layers;
    problem.layers.push_back({.type = LayerType::dense,
                              .name = std::to_string(i),
                              .inputs = {i},
                              .extent = {is_last ? 1 : hidden_units, 1, 1},
                              .activation = is_last ? IDENTITY : ELU});
  }
  problem.training_options = {.learning_rate = 0.01,
                              .schedule = RateSchedule::cosine,
                              .batch = 64,
                              .epochs = 40,
                              .seed = seed};
  return problem;
}

}  // namespace

Regression::Regression(const std::vector<std::vector<double>>& points,
                       const std::vector<double>& values, std::uint64_t seed,
                       const OpenLearner& open) {
  const auto count = static_cast<int>(values.size());
  mean_ = std::accumulate(values.begin(), values.end(), 0.0) / count;
  double squares = 0;
  for (const double value : values) squares += (value - mean_) * (value - mean_);
  spread_ = std::sqrt(squares / count);
  const int filled = (min_epoch + count - 1) / count * count;
  std::vector<float> examples;
  for (int i = 0; i < filled; ++i)
    examples.insert(examples.end(), points[i % count].begin(), points[i % count].end());
  for (int i = 0; i < filled; ++i)
    examples.push_back(spread_ > 0 ? static_cast<float>((values[i % count] - mean_) / spread_) : 0);

  const TrainingProblem problem =
      regression_problem(static_cast<int>(points.front().size()), filled, seed);
  const ModelLayout layout(problem.layers);
  const std::unique_ptr<Learner> learner = open(problem);
  TrainingState training_state{.model = layout.drawn(seed)};
  learner->restore(training_state.model);
  learner->store_examples(0, std::as_bytes(std::span(examples)));
  for (TrainingLoop course(problem, *learner); training_state.ending == Conclusion::none;) {
    heed_watch();
    course.advance(training_state);
  }

  Tensors tensors = layout.tensors_of(training_state.model);
  for (const Layer& layer : std::span(problem.layers).subspan(1)) {
    const auto& [sides, by_output] = tensors.at(layer.name + ".weight");
    to_channels_last(1, sides[0], sides[1], by_output.data(),
                     weights_.emplace_back(by_output.size()).data());
    biases_.push_back(std::move(tensors.at(layer.name + ".bias").values));
  }
}

double Regression::operator()(std::span<const double> point) const {
  using Units = std::array<float, hidden_units>;
  const auto through = [&](int layer, const auto& inputs) {
    Units sums;
    std::ranges::copy(biases_[layer], sums.begin());
    for (const float* weights = weights_[layer].data(); const auto input : inputs) {
      for (int i = 0; i < hidden_units; ++i) sums[i] += static_cast<float>(input) * weights[i];
      weights += hidden_units;
    }
    for (float& sum : sums) sum = sum > 0 ? sum : std::exp(sum) - 1;
    return sums;
  };
  Units units = through(0, point);
  for (int layer = 1; layer < hidden_layers; ++layer) units = through(layer, units);
  return mean_ + spread_ * std::inner_product(units.begin(), units.end(), weights_.back().begin(),
                                              biases_.back().front());
}

std::string Regression::description() {
  std::string text = "loss = \"mse\"\nlayers = [\n";
  for (int i = 0; i < hidden_layers; ++i)
    text +=
        fmt::format("  {{ type = \"dense\", units = {}, activation = \"elu\" }},\n", hidden_units);
  return text + "  { type = \"dense\", units = 1 },\n]\n";
}

// The last layer takes over the mean and the spread of the values.
Tensors Regression::tensors() const {
  Tensors all;
  for (int layer = 0; layer <= hidden_layers; ++layer) {
    const std::int64_t outputs = std::ssize(biases_[layer]);
    const std::int64_t inputs = std::ssize(weights_[layer]) / outputs;
    Tensor weights{{outputs, inputs}, weights_[layer]};
    Tensor bias{{outputs}, biases_[layer]};
    to_channels_first(1, outputs, inputs, weights_[layer].data(), weights.values.data());
    if (layer == hidden_layers) {
      for (float& weight : weights.values) weight = static_cast<float>(spread_ * weight);
      bias.values[0] = static_cast<float>(mean_ + spread_ * bias.values[0]);
    }
    all[fmt::format("dense{}.weight", layer + 1)] = std::move(weights);
    all[fmt::format("dense{}.bias", layer + 1)] = std::move(bias);
  }
  return all;
}

}  // namespace viaduct
