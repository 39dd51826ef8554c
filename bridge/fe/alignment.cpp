// A track's centre line in space.
#include "bridge/fe/alignment.hpp"

#include <algorithm>
#include <cmath>

#include "bridge/decks/mesh.hpp"
#include "bridge/model/interpolation.hpp"

namespace viaduct::bridge {
namespace {

/// By the lengths of the chords in plan.
Curves spline_through(std::vector<Vector3> points) {
  if (points.size() == 2) points.insert(points.begin() + 1, 0.5 * (points[0] + points[1]));
  std::vector<double> stations;
  std::vector<double> values;
  for (Vector3 last = points.front(); const Vector3 point : points) {
    stations.push_back((stations.empty() ? 0 : stations.back()) + norm(in_plan(point - last)));
    values.insert(values.end(), {point.x, point.y, point.z});
    last = point;
  }
  return interpolate(smooth_knots(std::move(stations)), values);
}

}  // namespace

SiteAxes::SiteAxes(Vector3 origin, Vector3 up, double metres)
    : origin_(origin),
      up_(up),
      x_(std::abs(up.x) < 0.5 ? Vector3{1, 0, 0} : Vector3{0, 1, 0}),
      y_(cross(up_, x_)),
      metres_(metres) {}

// A second spline through close points of the first has chords as long as its arcs.
Alignment::Alignment(std::span<const Vector3> points)
    : curves_(spline_through({points.begin(), points.end()})) {
  constexpr double longest_chord = 2;
  const int count = pieces(length(), longest_chord);
  std::vector<Vector3> close;
  for (int i = 0; i <= count; ++i) close.push_back(at(length() * i / count));
  curves_ = spline_through(std::move(close));
}

Vector3 Alignment::at(double station) const {
  const double within = std::clamp(station, 0.0, length());
  const Vector3 point{curves_.value(0, within), curves_.value(1, within), curves_.value(2, within)};
  return point + (station - within) * slope(within);
}

Vector3 Alignment::slope(double station) const {
  const std::size_t piece = curves_.piece_at(station);
  const double start = curves_.breaks()[piece];
  const double size = curves_.breaks()[piece + 1] - start;
  const auto of = [&](std::size_t curve) {
    return slope_of(curves_.cubic(piece, curve), std::clamp((station - start) / size, 0.0, 1.0));
  };
  return (1 / size) * Vector3{of(0), of(1), of(2)};
}

Location Alignment::beside(Vector3 point) const {
  constexpr int projections = 3;
  double station = std::ranges::min(curves_.breaks(), {},
                                    [&](double own) { return norm(in_plan(point - at(own))); });
  for (int i = 0; i < projections; ++i) station += dot(point - at(station), tangent(station));
  return {station, dot(point - at(station), to_the_left(tangent(station)))};
}

}  // namespace viaduct::bridge
