// Where everything lies in a device's memory.
#include "neural/arena.hpp"

#include <algorithm>
#include <utility>

namespace viaduct {

Arena::Arena(const TrainingProblem& problem, int rows, bool device_convolves)
    : convolves(device_convolves),
      model(problem.layers),
      layers(problem.layers.size()),
      size(model.size()) {
  const auto take = [&](Place count) { return std::exchange(size, size + aligned(count)); };
  const bool trains = problem.training_options.epochs > 0;
  const Place trained = trains ? model.trained() : 0;
  first_moments = take(trained);
  second_moments = take(problem.training_options.optimizer == Optimizer::adam ? trained : 0);
  state_size = size;
  gradient = take(trained);
  penalised = take(trained / alignment);
  clock = take(sizeof(StepClock) / sizeof(float));
  order = take(problem.examples());
  marks = take(Place{2} * problem.examples());
  targets = take(Place{rows} * size_of(problem.layers.back().extent));

  Place max_channels = 0;
  Place max_entries = 0;
  Place max_unfolded = 0;
  for (int i = 0; i < std::ssize(layers); ++i) {
    const Layer& layer = problem.layers[i];
    const Place channels = layer.extent.channels;
    const Place entries = Place{rows} * size_of(layer.extent);
    Own& own = layers[i];
    own.learns = model[i].parameters > 0 ||
                 std::ranges::any_of(layer.inputs, [&](int input) { return layers[input].learns; });
    own.value = take(entries);
    own.gradient = take((trains && own.learns) || i == problem.scored_layer() ? entries : 0);
    own.kept = take(layer.type == LayerType::max_pool     ? entries
                    : layer.type == LayerType::batch_norm ? 2 * channels
                                                          : 0);
    max_channels = std::max(max_channels, channels);
    max_entries = std::max(max_entries, trains ? entries : 0);
    if (layer.type == LayerType::conv && !convolves) {
      const Place patch = Place{layer.window.height} * layer.window.width *
                          problem.layers[layer.inputs[0]].extent.channels;
      max_unfolded = std::max(max_unfolded, entries / channels * patch);
    }
  }
  zeros = take(max_channels);
  totals = take(max_channels);
  sums = take(2 * max_channels);
  spare_gradient = take(max_entries);
  patches = take(max_unfolded);
  for (Place& partial : partial_sums)
    partial = take(2 * (max_entries / ROWS_IN_A_SUM + max_channels));
}

}  // namespace viaduct
