// Matrices to multiply, and the textbook product to check against.
#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "compute/device.hpp"

namespace viaduct {

/// Small whole numbers, so that every order of summation gives the same product exactly.
inline std::vector<double> whole_numbers(std::int64_t count, std::int64_t seed) {
  std::vector<double> values(count);
  for (std::int64_t i = 0; i < count; ++i) {
    values[i] = static_cast<double>((i * i * 7 + i * seed + seed) % 19 - 9);
  }
  return values;
}

/// Regular, and so far from definite that its factors need pivots of two by two.
inline std::vector<double> symmetric_numbers(std::int64_t order) {
  std::vector<double> values(order * order);
  for (std::int64_t i = 0; i < order; ++i) {
    for (std::int64_t j = 0; j < i; ++j)
      values[i + j * order] = values[j + i * order] = std::sin(static_cast<double>(i * i * j + i));
  }
  return values;
}

inline std::vector<double> plain_product(ProductShape shape, const std::vector<double>& a,
                                         const std::vector<double>& b) {
  const auto [m, n, k] = shape;
  std::vector<double> c(m * n);
  for (std::int64_t i = 0; i < m; ++i) {
    for (std::int64_t j = 0; j < n; ++j) {
      for (std::int64_t l = 0; l < k; ++l) c[i + j * m] += a[i + l * m] * b[l + j * k];
    }
  }
  return c;
}

}  // namespace viaduct
