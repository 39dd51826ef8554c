// A network's numbers, which lie in one row of floats: first all that is trained, layer by layer,
// and then the running moments. Checkpoints hold that row as it is.
#pragma once

#include <cstdint>
#include <vector>

#include "base/tensor.hpp"
#include "neural/layer.hpp"

namespace viaduct {

/// Each array starts at a multiple of this.
constexpr int alignment = 64;
constexpr Place aligned(Place count) { return (count + alignment - 1) / alignment * alignment; }

/// The offsets of each layer's weights, biases and running moments in the model's row of floats.
class ModelLayout {
 public:
  struct Own {
    /// A normalisation has no weights. Its bias is followed by its scale, and its running mean by
    /// its running variance.
    Place weights = 0, bias = 0, running = 0;
    std::int64_t parameters = 0;
  };

  explicit ModelLayout(const Layers& layers);

  const Own& operator[](int layer) const { return own_[layer]; }
  [[nodiscard]] Place trained() const { return trained_; }
  [[nodiscard]] Place size() const { return size_; }
  [[nodiscard]] std::int64_t parameters() const;

  /// Uniform, within He's bounds before a ReLU or its kin and otherwise Glorot's.
  [[nodiscard]] std::vector<float> drawn(std::uint64_t seed) const;

  /// With PyTorch's names, shapes and order.
  [[nodiscard]] Tensors tensors_of(std::span<const float> model) const;
  /// A tensor that is missing, is left over or has another shape is an InputError.
  [[nodiscard]] std::vector<float> model_of(Tensors tensors) const;

 private:
  struct Array {
    std::string name;
    Sides sides;
    Place place;
    float usual = 0, bound = 0;  ///< at the start
  };

  std::vector<Own> own_;
  std::vector<Array> arrays_;
  Place trained_ = 0, size_ = 0;
};

/// Between the order by channel, row and column, and ours. `count` images lie in a row.
template <class From, class To>
void to_channels_last(std::int64_t count, std::int64_t channels, std::int64_t pixels,
                      const From* from, To* to) {
  for (std::int64_t i = 0; i < count; ++i, from += channels * pixels) {
    for (std::int64_t pixel = 0; pixel < pixels; ++pixel) {
      for (std::int64_t c = 0; c < channels; ++c) *to++ = from[c * pixels + pixel];
    }
  }
}
inline void to_channels_first(std::int64_t count, std::int64_t channels, std::int64_t pixels,
                              const float* from, float* to) {
  to_channels_last(count, pixels, channels, from, to);  // NOLINT(*-suspicious-call-argument)
}

}  // namespace viaduct
