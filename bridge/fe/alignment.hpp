// A track's centre line in space, and the axes in which a model's geometry is worked out.
#pragma once

#include <span>
#include <vector>

#include "base/vector3.hpp"
#include "bridge/model/curves.hpp"
#include "bridge/model/layout.hpp"

namespace viaduct::bridge {

/// Right-handed axes in metres, with z up and the origin near the deck.
class SiteAxes {
 public:
  /// The origin and the unit vector `up` are in the file's coordinates.
  SiteAxes(Vector3 origin, Vector3 up, double metres);

  [[nodiscard]] Vector3 direction(Vector3 in_file) const {
    return {dot(in_file, x_), dot(in_file, y_), dot(in_file, up_)};
  }
  [[nodiscard]] Vector3 point(Vector3 in_file) const {
    return metres_ * direction(in_file - origin_);
  }
  [[nodiscard]] Vector3 in_file(Vector3 point) const {
    return origin_ + (1 / metres_) * (point.x * x_ + point.y * y_ + point.z * up_);
  }

 private:
  Vector3 origin_, up_, x_, y_;
  double metres_;
};

constexpr Vector3 in_plan(Vector3 a) { return {a.x, a.y, 0}; }
/// A quarter of a turn in plan.
constexpr Vector3 to_the_left(Vector3 a) { return {-a.y, a.x, 0}; }

/// A smooth line through two or more points, by its length in plan. It runs on straight beyond its
/// ends.
class Alignment {
 public:
  /// Neighbours must be apart in plan.
  explicit Alignment(std::span<const Vector3> points);

  [[nodiscard]] double length() const { return curves_.end(); }
  [[nodiscard]] Vector3 at(double station) const;
  /// In plan, and of unit length.
  [[nodiscard]] Vector3 tangent(double station) const { return unit(in_plan(slope(station))); }
  /// The station beside a point, and the point's distance to the left.
  [[nodiscard]] Location beside(Vector3 point) const;

 private:
  [[nodiscard]] Vector3 slope(double station) const;

  Curves curves_;  // x, y and z
};

}  // namespace viaduct::bridge
