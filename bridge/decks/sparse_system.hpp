// The modes and static deflections of large sparse matrices.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "base/sparse_matrix.hpp"
#include "bridge/decks/eigenmodes.hpp"

namespace viaduct::bridge {

/// Sparse stiffness and mass matrices, factorised to give modes and static deflections.
class SparseSystem {
 public:
  /// Each is the lower triangle of a symmetric matrix. Some unknowns may have no mass.
  SparseSystem(SparseMatrix stiffness, SparseMatrix mass);
  ~SparseSystem();

  [[nodiscard]] std::size_t order() const;
  /// Whether the stiffness is positive definite. Nothing else may be asked of one that is not.
  [[nodiscard]] bool stands() const;
  /// Fewer, if fewer movements have mass. Those found by earlier calls are not sought again.
  Eigenmodes lowest(std::size_t modes);
  void deflect(std::span<double> loads);

 private:
  class Cholesky;
  struct Pair {
    double value;
    std::vector<double> vector;
  };

  std::vector<Pair> largest_remaining(int count, double tolerance);

  std::unique_ptr<Cholesky> cholesky_;
  std::vector<Pair> found_;  // by falling value
  unsigned searches_ = 0;
};

}  // namespace viaduct::bridge
