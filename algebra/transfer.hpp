// Moving entries into, out of and within a device, whatever the view, even an empty one.
#pragma once

#include <span>
#include <vector>

#include "base/error.hpp"
#include "compute/stream.hpp"

namespace viaduct {

/// The error that a matrix does not fit on its device. All members of a team throw it together.
class OutOfMemory : public InputError {
 public:
  using InputError::InputError;
};

/// A packed matrix that owns its memory.
struct DeviceMatrix : View {
  DeviceMatrix() = default;
  DeviceMatrix(Memory its_memory, Shape shape)
      : View(its_memory.get(), shape), owned(std::move(its_memory)) {}
  DeviceMatrix(Stream& stream, Shape shape) : DeviceMatrix(stream.allocate(shape.bytes()), shape) {}

  Memory owned;
};

void copy(Stream& stream, const View& from, const View& to);
/// c = alpha a b + beta c, where k is not 0 if c has any entries.
void multiply(Stream& stream, double alpha, const View& a, const View& b, double beta,
              const View& c);

/// The host's side is packed, by columns or by rows.
void put(Stream& stream, const void* from, const View& to, bool by_rows = false);
/// The same, but it may read its source until the stream's next wait.
void start_put(Stream& stream, const void* from, const View& to, bool by_rows);
void get(Stream& stream, const View& from, void* to, bool by_rows = false);

DeviceMatrix put_column(Stream& stream, std::span<const double> values, Precision precision);
/// By columns.
std::vector<double> get_numbers(Stream& stream, const View& from);

}  // namespace viaduct
