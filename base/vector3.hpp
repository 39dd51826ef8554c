// Points and directions in space.
#pragma once

#include <cmath>

namespace viaduct {

/// A point or a direction.
struct Vector3 {
  double x = 0, y = 0, z = 0;

  bool operator==(const Vector3&) const = default;
};

constexpr Vector3 operator+(Vector3 a, Vector3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
constexpr Vector3 operator-(Vector3 a, Vector3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
constexpr Vector3 operator*(double k, Vector3 a) { return {k * a.x, k * a.y, k * a.z}; }
constexpr Vector3& operator+=(Vector3& a, Vector3 b) { return a = a + b; }

constexpr double dot(Vector3 a, Vector3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
constexpr Vector3 cross(Vector3 a, Vector3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline double norm(Vector3 a) { return std::sqrt(dot(a, a)); }
inline Vector3 unit(Vector3 a) { return (1 / norm(a)) * a; }

}  // namespace viaduct
