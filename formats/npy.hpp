// NumPy's .npy files, a block at a time, so that no reader or writer holds a whole array.
#pragma once

#include <filesystem>
#include <span>

#include "base/dense.hpp"
#include "base/tensor.hpp"

namespace viaduct {

/// An array as a matrix, with a row for each index of its first side.
struct MatrixFile : Source {
  Sides sides;
  bool is_of_bytes = false;
  std::vector<std::string> columns{};  ///< their names, if a table's header gives them

  [[nodiscard]] bool is_flat() const { return sides.size() < 2; }
};

/// float32 stays so, and any other real type reads as float64. Any fault is an InputError.
MatrixFile read_npy(const std::filesystem::path& file);

/// By rows, as an array with those sides. The file is whole once every block has been written.
Sink write_npy(const std::filesystem::path& file, const Shape& shape, const Sides& sides);
inline Sink write_npy(const std::filesystem::path& file, const Shape& shape, bool is_flat) {
  return write_npy(file, shape,
                   is_flat ? Sides{shape.entries()} : Sides{shape.rows, shape.columns});
}
/// The same, where real and imaginary parts alternate in each row. The sides count complex numbers.
Sink write_complex_npy(const std::filesystem::path& file, const Shape& parts, const Sides& sides);
void write_npy(const std::filesystem::path& file, std::span<const int> numbers);

}  // namespace viaduct
