// A network as a graph of layers.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "compute/tensor_device.hpp"

namespace viaduct {

/// The operation that a layer applies to its inputs.
enum class LayerType {
  dense,
  conv,
  max_pool,
  average_pool,
  dropout,
  batch_norm,
  activation,
  softmax,
  reshape,
  flatten,
  pad,
  upsample,
  add,
  concatenate,
  input
};

/// Those that a case may name.
constexpr std::array<std::string_view, 14> layer_type_names{
    "dense",   "conv",    "max_pool", "average_pool", "dropout",  "batch_norm", "activation",
    "softmax", "reshape", "flatten",  "pad",          "upsample", "add",        "concatenate"};
constexpr std::array<std::string_view, 6> activation_names{"linear", "relu",    "leaky_relu",
                                                           "elu",    "sigmoid", "tanh"};

void serialize(auto& archive, Extent& extent) {
  archive(extent.channels, extent.height, extent.width);
}
void serialize(auto& archive, Window& w) {
  archive(w.height, w.width, w.down, w.across, w.top, w.left);
}

constexpr bool operator==(const Extent& a, const Extent& b) {
  return a.channels == b.channels && a.height == b.height && a.width == b.width;
}

/// "10", or "32 × 14 × 14" with the channels first.
inline std::string text_of(const Extent& extent) {
  std::string channels = std::to_string(extent.channels);
  if (pixels_of(extent) == 1) return channels;
  return channels + " × " + std::to_string(extent.height) + " × " + std::to_string(extent.width);
}

/// One node of a network's graph. A layer of a case may be several, which then share its name.
struct Layer {
  LayerType type = LayerType::input;
  std::string name;
  std::vector<int> inputs;
  Extent extent{};  ///< of its result
  Window window{};
  Activation activation = IDENTITY;
  float rate = 0;  ///< of a dropout, or at which running moments forget
  float epsilon = 0;

  void serialize(auto& archive) {
    archive(type, name, inputs, extent, window, activation, rate, epsilon);
  }
};

/// The input is the first, each follows those that it reads, and all lead to the last.
using Layers = std::vector<Layer>;

}  // namespace viaduct
