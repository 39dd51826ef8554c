// What a processor must do to run a network: keep two stretches of memory, and replay a tape.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <variant>

namespace viaduct {

#include "compute/tensor_layout.inc"

constexpr int pixels_of(const Extent& extent) { return extent.height * extent.width; }
constexpr int size_of(const Extent& extent) { return pixels_of(extent) * extent.channels; }

/// A place in the arena, counted in floats.
using Place = std::int64_t;

/// The instruction c = a b, with c m by n. All are stored by rows, a turned one as its transpose.
struct TensorProduct {
  Place a = 0, b = 0, c = 0;
  int m = 0, n = 0, k = 0;
  bool turn_a = false, turn_b = false;
};

/// An instruction that finds one of a convolution's x, filters and y from the other two. Going
/// back, gradients stand in for y and for what is found. A filter is stored like an image.
struct Convolution {
  enum class Find { y, x, filters };

  Find find = Find::y;
  Place x = 0, filters = 0, y = 0;
  int examples = 0;
  Extent from{}, to{};
  Window window{};
};

using Instruction = std::variant<TensorCall, TensorProduct, Convolution>;

/// A device that holds a network's numbers and runs its instructions.
/// It belongs to one thread. Its work runs in order, and may still be running when a call returns.
class TensorDevice {
 public:
  /// The arena has every number of the network, and starts as zeros. Kernels only read examples.
  enum class Store { arena, examples };

  virtual ~TensorDevice() = default;

  /// If not, it is given products of unfolded images in place of convolutions.
  [[nodiscard]] virtual bool convolves() const { return true; }
  /// Once, before all else. Throws std::bad_alloc.
  virtual void reserve(Place arena_floats, std::size_t example_bytes) = 0;

  /// These return when they and all earlier work are done.
  virtual void write(Store store, std::size_t first_byte, std::span<const std::byte> bytes) = 0;
  virtual void read(Place first, std::span<float> values) = 0;

  /// Does all choosing and allocating, and gives what runs the instructions.
  virtual std::function<void()> prepare(std::span<const Instruction> instructions) = 0;
};

/// A module exports one as `viaduct_tensors`.
using OpenTensorDevice = std::unique_ptr<TensorDevice> (*)(int index);

}  // namespace viaduct
