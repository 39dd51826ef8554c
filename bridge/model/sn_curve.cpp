// S-N curves.
#include "bridge/model/sn_curve.hpp"

#include <algorithm>
#include <cmath>

namespace viaduct::bridge {
namespace {

/// The m of N·Δσ^m = constant, on the line that ends at this point.
double slope_before(std::vector<SnCurve::Point>::const_iterator point) {
  return std::log(point->cycles / point[-1].cycles) / std::log(point[-1].range / point->range);
}

}  // namespace

double SnCurve::damage(double range) const {
  if (range < cut_off() || range <= 0) return 0;
  const auto end = std::find_if(points.begin() + 1, points.end() - 1,
                                [=](const Point& point) { return point.range <= range; });
  return std::pow(range / end->range, slope_before(end)) / end->cycles;
}

double SnCurve::range_at(double cycles) const {
  const auto end = std::find_if(points.begin() + 1, points.end() - 1,
                                [=](const Point& point) { return point.cycles >= cycles; });
  return std::max(cut_off(), end->range * std::pow(end->cycles / cycles, 1 / slope_before(end)));
}

SnCurve CurveShape::curve(double category) const {
  constexpr double first_cycles = 1e4, cut_off_cycles = 1e8;
  const auto on_upper_line = [&](double cycles) {
    return SnCurve::Point{cycles, category * std::pow(reference_cycles / cycles, 1 / upper_slope)};
  };
  const SnCurve::Point knee = on_upper_line(knee_cycles);
  return {{on_upper_line(first_cycles),
           knee,
           {cut_off_cycles, knee.range * std::pow(knee_cycles / cut_off_cycles, 1 / lower_slope)}},
          is_structural_steel};
}

const CurveShape& shape_of(CurveFamily family) {
  static constexpr std::array<CurveShape, curve_family_names.size()> shapes{{
      {2e6, 5e6, 3, 5, 0, true},
      {2e6, 2e6, 5, 5, 0, true},
      {1e6, 1e6, 5, 9, 162.5},
      {1e7, 1e7, 3, 5, 58.5},
      {1e7, 1e7, 3, 5, 35},
      {1e6, 1e6, 5, 9, 185},
      {1e6, 1e6, 5, 10, 150},
      {1e6, 1e6, 5, 7, 120},
      {1e6, 1e6, 5, 5, 80},
  }};
  return shapes.at(static_cast<std::size_t>(family));
}

}  // namespace viaduct::bridge
