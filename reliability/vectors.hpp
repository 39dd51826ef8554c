// Arithmetic on points of the standard normal space.
#pragma once

#include <cmath>
#include <cstddef>
#include <numeric>
#include <span>
#include <vector>

namespace viaduct {

using Normals = std::vector<double>;

inline double inner(std::span<const double> a, std::span<const double> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

inline double length_of(std::span<const double> a) { return std::sqrt(inner(a, a)); }

inline Normals scaled(Normals a, double factor) {
  for (double& x : a) x *= factor;
  return a;
}

/// a + factor b
inline Normals shifted(Normals a, double factor, std::span<const double> b) {
  for (std::size_t i = 0; i < a.size(); ++i) a[i] += factor * b[i];
  return a;
}

/// Of length 1, unless it has none.
inline Normals direction_of(const Normals& a) {
  const double length = length_of(a);
  return length > 0 ? scaled(a, 1 / length) : a;
}

inline Normals axis_of(std::size_t dimensions, std::size_t axis) {
  Normals unit(dimensions);
  unit[axis] = 1;
  return unit;
}

}  // namespace viaduct
