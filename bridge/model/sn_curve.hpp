// S-N curves: how many cycles of a stress range a detail bears. Stresses are in MPa.
#pragma once

#include <array>
#include <string_view>
#include <vector>

namespace viaduct::bridge {

/// Straight lines between points, on logarithmic scales. The first line goes on upwards. The last
/// goes on downwards, unless the curve has a cut-off, below which a range does no damage.
struct SnCurve {
  struct Point {
    double cycles = 0, range = 0;

    void serialize(auto& archive) { archive(cycles, range); }
  };

  std::vector<Point> points;  ///< two or more, by rising cycles
  bool has_cut_off = false;

  /// Of one cycle: 1/N.
  [[nodiscard]] double damage(double range) const;
  [[nodiscard]] double range_at(double cycles) const;
  [[nodiscard]] double cut_off() const { return has_cut_off ? points.back().range : 0; }

  void serialize(auto& archive) { archive(points, has_cut_off); }
};

/// A family of S-N curves, of EN 1993-1-9 or of EN 1992-1-1:2004.
enum class CurveFamily {
  steel,
  steel_shear,
  straight_bars,
  welded_bars,
  bar_couplers,
  pretensioned,
  straight_tendons,
  curved_tendons,
  tendon_couplers,
};
constexpr std::array<std::string_view, 9> curve_family_names{
    "steel",        "steel_shear",      "straight_bars",  "welded_bars",    "bar_couplers",
    "pretensioned", "straight_tendons", "curved_tendons", "tendon_couplers"};

/// The shape of a family's curves. A category is the range at the reference cycles.
struct CurveShape {
  double reference_cycles, knee_cycles;
  double upper_slope, lower_slope;  ///< before and after the knee
  double usual_category;            ///< 0: each detail has its own
  bool is_structural_steel = false;

  [[nodiscard]] SnCurve curve(double category) const;
  /// For steel, that of a safe life where a failure has high consequences.
  [[nodiscard]] double partial_factor() const { return is_structural_steel ? 1.35 : 1.15; }
};
const CurveShape& shape_of(CurveFamily family);

}  // namespace viaduct::bridge
