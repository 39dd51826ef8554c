// A matrix, or a part of one, in a device's memory.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>

#include "base/dense.hpp"

namespace viaduct {

/// An address on the host and with CUDA, and a buffer object with OpenCL.
using Memory = std::shared_ptr<void>;

/// A strided matrix in a device's memory.
/// Entry (i, j) is number `offset + i down + j across` of the memory, which it does not own.
struct View : Shape {
  View() = default;
  /// Stored by columns, with no gaps.
  View(void* its_memory, Shape shape) : Shape(shape), memory(its_memory), across(shape.rows) {}

  [[nodiscard]] View part(Block block) const {
    View view = *this;
    view.offset += block.row * down + block.column * across;
    view.rows = block.rows;
    view.columns = block.columns;
    return view;
  }
  [[nodiscard]] View row_range(std::int64_t first, std::int64_t end) const {
    return part({first, 0, end - first, columns});
  }
  [[nodiscard]] View column_range(std::int64_t first, std::int64_t end) const {
    return part({0, first, rows, end - first});
  }
  [[nodiscard]] View transposed() const {
    View view = *this;
    std::swap(view.rows, view.columns);
    std::swap(view.down, view.across);
    return view;
  }
  /// As a column.
  [[nodiscard]] View diagonal() const {
    View view = part({0, 0, std::min(rows, columns), 1});
    view.down = down + across;
    return view;
  }
  /// Its first column, over and over.
  [[nodiscard]] View repeated(std::int64_t times) const {
    View view = *this;
    view.columns = times;
    view.across = 0;
    return view;
  }

  /// Whether it is stored by columns, with no gaps.
  [[nodiscard]] bool is_packed() const {
    return (down == 1 || rows == 1) && (across == rows || columns == 1);
  }
  /// As BLAS takes an operand: whether to transpose it, and its leading dimension.
  [[nodiscard]] bool is_by_rows() const { return down != 1 || across < rows; }
  [[nodiscard]] int leading() const { return static_cast<int>(is_by_rows() ? down : across); }

  /// Where the memory is an address.
  [[nodiscard]] std::byte* address() const {
    return static_cast<std::byte*>(memory) + offset * size_of(precision);
  }
  template <class Number>
  [[nodiscard]] Number* first() const {
    return static_cast<Number*>(memory) + offset;
  }

  void* memory = nullptr;
  std::int64_t offset = 0, down = 1, across = 0;
};

}  // namespace viaduct
