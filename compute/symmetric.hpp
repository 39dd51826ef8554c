// Dense symmetric matrices, by the host's LAPACK. Each is stored by columns with no gaps.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

// NOLINTBEGIN(*-identifier-naming)
extern "C" {
void dsytrf_(const char* triangle, const int* order, double* a, const int* rows, int* pivots,
             double* work, const int* work_size, int* status, std::size_t letters);
void dsytri_(const char* triangle, const int* order, double* a, const int* rows, const int* pivots,
             double* work, int* status, std::size_t letters);
}
// NOLINTEND(*-identifier-naming)

namespace viaduct {

/// As dsytrf, in the lower triangle or the upper. Gives the pivots, and after them its status.
inline std::vector<int> host_factorise(int order, bool upper, std::span<double> a) {
  constexpr int block = 64;
  const int work_size = block * order;
  std::vector<int> pivots(order + 1);
  std::vector<double> work(work_size);
  dsytrf_(upper ? "U" : "L", &order, a.data(), &order, pivots.data(), work.data(), &work_size,
          &pivots.back(), 1);
  return pivots;
}

/// Gives false if the matrix is singular.
inline bool host_invert(int order, std::span<double> a) {
  std::vector<int> pivots = host_factorise(order, false, a);
  std::vector<double> work(order);
  dsytri_("L", &order, a.data(), &order, pivots.data(), work.data(), &pivots.back(), 1);
  const std::size_t n = order;
  for (std::size_t column = 0; column < n; ++column) {
    for (std::size_t row = 0; row < column; ++row) a[column * n + row] = a[row * n + column];
  }
  return pivots.back() == 0;
}

}  // namespace viaduct
