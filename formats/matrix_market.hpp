// Symmetric matrices in the Matrix Market exchange format.
#pragma once

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "base/sparse_matrix.hpp"

namespace viaduct {

/// A matrix, and how closely its file gives it.
struct PrintedMatrix {
  SparseMatrix matrix;
  int digits = 17;         ///< to which its entries have been rounded; 17 if they seem exact
  bool is_padded = false;  ///< it prints more digits than those, so they may be exact after all

  /// The relative error of an entry that starts with a 2 or 3, which is the middle of their range.
  [[nodiscard]] double rounding() const { return std::max(2 * std::pow(10.0, -digits), 0x1p-53); }
};

/// The lower triangle of a real matrix in coordinate or array form. One that is not square, or not
/// symmetric, is an InputError like any other fault.
PrintedMatrix read_symmetric_matrix(const std::filesystem::path& file);

}  // namespace viaduct
