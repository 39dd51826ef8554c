// Where a network's numbers lie, how they start, and what PyTorch calls them.
#include "neural/model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/names.hpp"
#include "neural/draws.hpp"

namespace viaduct {
namespace {

Sides sides_of_weights(const Layer& layer, const Extent& from) {
  if (layer.type == LayerType::dense) return {layer.extent.channels, size_of(from)};
  return {layer.extent.channels, from.channels, layer.window.height, layer.window.width};
}

/// The weights of an output, as if they were an image: its channels and its pixels.
std::pair<std::int64_t, std::int64_t> filter_of(const Sides& sides) {
  if (sides.size() < 2) return {1, 1};
  return {sides[1], product_of(std::span(sides).subspan(2))};
}

float first_bound(const Sides& sides, Activation activation) {
  const auto [channels, pixels] = filter_of(sides);
  const bool halves = activation == RELU || activation == LEAKY_RELU || activation == ELU;
  return std::sqrt(6.0F / static_cast<float>(pixels * (channels + (halves ? 0 : sides[0]))));
}

}  // namespace

ModelLayout::ModelLayout(const Layers& layers) : own_(layers.size()) {
  const auto take = [&](Place count) { return std::exchange(size_, size_ + aligned(count)); };
  for (std::size_t i = 0; i < layers.size(); ++i) {
    const Layer& layer = layers[i];
    const int channels = layer.extent.channels;
    Own& own = own_[i] = {size_, size_};
    if (layer.type == LayerType::dense || layer.type == LayerType::conv) {
      const Sides sides = sides_of_weights(layer, layers[layer.inputs[0]].extent);
      own = {take(product_of(sides)), take(channels), 0, product_of(sides) + channels};
      arrays_.push_back(
          {layer.name + ".weight", sides, own.weights, 0, first_bound(sides, layer.activation)});
    } else if (layer.type == LayerType::batch_norm) {
      own.parameters = 2 * channels;
      arrays_.push_back({layer.name + ".weight", {channels}, take(2 * channels) + channels, 1});
    }
    if (own.parameters > 0) arrays_.push_back({layer.name + ".bias", {channels}, own.bias});
  }
  trained_ = size_;
  for (std::size_t i = 0; i < layers.size(); ++i) {
    if (layers[i].type != LayerType::batch_norm) continue;
    const int channels = layers[i].extent.channels;
    const Place running = own_[i].running = take(2 * channels);
    arrays_.push_back({layers[i].name + ".running_mean", {channels}, running});
    arrays_.push_back({layers[i].name + ".running_var", {channels}, running + channels, 1});
  }
}

std::int64_t ModelLayout::parameters() const {
  return std::transform_reduce(own_.begin(), own_.end(), std::int64_t{0}, std::plus(),
                               std::mem_fn(&Own::parameters));
}

std::vector<float> ModelLayout::drawn(std::uint64_t seed) const {
  std::vector<float> model(size_);
  std::mt19937_64 draws = draws_for(Draw::weights, seed);
  for (const Array& array : arrays_) {
    std::generate_n(&model[array.place], product_of(array.sides), [&] {
      return array.usual + array.bound * (static_cast<float>(draws() >> 40U) * 0x1p-23F - 1);
    });
  }
  return model;
}

Tensors ModelLayout::tensors_of(std::span<const float> model) const {
  Tensors tensors;
  for (const Array& array : arrays_) {
    Tensor& tensor =
        tensors[array.name] = {array.sides, std::vector<float>(product_of(array.sides))};
    const auto [channels, pixels] = filter_of(array.sides);
    to_channels_first(array.sides[0], channels, pixels, &model[array.place], tensor.values.data());
  }
  return tensors;
}

std::vector<float> ModelLayout::model_of(Tensors tensors) const {
  std::vector<float> model(size_);
  for (const Array& array : arrays_) {
    const auto found = tensors.extract(array.name);
    if (!found) {
      throw InputError(
          "it has no tensor {}{}; give each layer the name that it has there", quote(array.name),
          tensors.empty() ? "" : ", but others such as " + quote(tensors.begin()->first));
    }
    const Tensor& tensor = found.mapped();
    if (tensor.sides != array.sides) {
      throw InputError("its {} is {}, but these layers and data need {}", quote(array.name),
                       fmt::join(tensor.sides, " × "), fmt::join(array.sides, " × "));
    }
    const auto [channels, pixels] = filter_of(array.sides);
    to_channels_last(array.sides[0], channels, pixels, tensor.values.data(), &model[array.place]);
  }
  if (!tensors.empty())
    throw InputError("its {} belongs to no layer; add that layer", quote(tensors.begin()->first));
  return model;
}

}  // namespace viaduct
