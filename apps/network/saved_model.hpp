// model.safetensors: a network's tensors, with its layers and its loss in the metadata.
#pragma once

#include <toml++/toml.h>

#include "apps/network/case.hpp"
#include "apps/network/safetensors.hpp"

namespace viaduct::network {

/// A trained network, read from a safetensors file. Any fault is an InputError.
class SavedModel {
 public:
  explicit SavedModel(const std::filesystem::path& file);

  /// The keys `layers` and `loss`, unless another program wrote it.
  [[nodiscard]] const toml::table& description() const { return description_; }
  /// Those that it was trained on.
  [[nodiscard]] ExampleColumns columns() const;
  /// Makes sure that it was made for such examples.
  void check_input(const Extent& input) const;
  [[nodiscard]] std::vector<float> take_for(const Layers& layers);

 private:
  std::string name_;
  TensorFile contents_;
  toml::table description_;
};

void save_model(const std::filesystem::path& file, const NetworkCase& input,
                std::span<const float> model);

}  // namespace viaduct::network
