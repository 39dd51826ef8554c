// Where everything lies in a device's memory.
#include "network/arena.hpp"

#include <algorithm>
#include <utility>

namespace viaduct {

Arena::Arena(const Lesson& lesson, int rows, bool device_convolves)
    : convolves(device_convolves),
      model(lesson.layers),
      layers(lesson.layers.size()),
      size(model.size()) {
  const auto take = [&](Place count) { return std::exchange(size, size + aligned(count)); };
  const bool trains = lesson.regimen.epochs > 0;
  const Place trained = trains ? model.trained() : 0;
  first_moments = take(trained);
  second_moments = take(lesson.regimen.optimizer == Optimizer::adam ? trained : 0);
  state_size = size;
  gradient = take(trained);
  penalised = take(trained / alignment);
  clock = take(sizeof(StepClock) / sizeof(float));
  order = take(lesson.examples());
  marks = take(Place{2} * lesson.examples());
  targets = take(Place{rows} * size_of(lesson.layers.back().extent));

  Place most_channels = 0;
  Place most_entries = 0;
  Place most_unfolded = 0;
  for (int i = 0; i < std::ssize(layers); ++i) {
    const Layer& layer = lesson.layers[i];
    const Place channels = layer.extent.channels;
    const Place entries = Place{rows} * size_of(layer.extent);
    Own& own = layers[i];
    own.learns = model[i].parameters > 0 ||
                 std::ranges::any_of(layer.inputs, [&](int input) { return layers[input].learns; });
    own.value = take(entries);
    own.gradient = take((trains && own.learns) || i == lesson.scored_layer() ? entries : 0);
    own.kept = take(layer.type == LayerType::max_pool     ? entries
                    : layer.type == LayerType::batch_norm ? 2 * channels
                                                          : 0);
    most_channels = std::max(most_channels, channels);
    most_entries = std::max(most_entries, trains ? entries : 0);
    if (layer.type == LayerType::conv && !convolves) {
      const Place patch = Place{layer.window.height} * layer.window.width *
                          lesson.layers[layer.inputs[0]].extent.channels;
      most_unfolded = std::max(most_unfolded, entries / channels * patch);
    }
  }
  zeros = take(most_channels);
  totals = take(most_channels);
  sums = take(2 * most_channels);
  spare_gradient = take(most_entries);
  patches = take(most_unfolded);
  for (Place& partial : partial_sums)
    partial = take(2 * (most_entries / ROWS_IN_A_SUM + most_channels));
}

}  // namespace viaduct
