// The chart's figures are those that the program PSIDA has read from it, to about 2 %.
#include "bridge/model/comfort_chart.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace viaduct::bridge {
namespace {

/// L/δ is level up to a span, rises to a crest, and falls to the chart's edge or to 600.
struct ComfortCurve {
  double speed_kmh;
  std::array<double, 3> spans, ratios;

  [[nodiscard]] double at(double span) const {
    const std::size_t i = span < spans[1] ? 0 : 1;
    return std::lerp(ratios[i], ratios[i + 1],
                     std::clamp((span - spans[i]) / (spans[i + 1] - spans[i]), 0.0, 1.0));
  }
};

constexpr auto comfort_curves = std::to_array<ComfortCurve>({
    {120, {10.2, 22.2, 36.8}, {800, 889, 600}},
    {160, {12.4, 29.5, 63.6}, {900, 1196, 600}},
    {200, {14.7, 37.5, 90}, {1000, 1518, 600}},
    {220, {17.1, 41.1, 101.8}, {1100, 1662, 600}},
    {250, {19.6, 47.1, 120}, {1200, 1910, 644}},
    {280, {22.2, 52.4, 120}, {1300, 2119, 954}},
    {300, {24.6, 56.2, 120}, {1400, 2276, 1173}},
    {350, {27.2, 65.1, 120}, {1500, 2648, 1695}},
});

}  // namespace

double comfort_chart(double span, double line_speed_kmh) {
  const auto* faster =
      std::ranges::lower_bound(comfort_curves.begin() + 1, comfort_curves.end() - 1, line_speed_kmh,
                               {}, &ComfortCurve::speed_kmh);
  const ComfortCurve& slower = faster[-1];
  const double share = (line_speed_kmh - slower.speed_kmh) / (faster->speed_kmh - slower.speed_kmh);
  return std::lerp(slower.at(span), faster->at(span), std::clamp(share, 0.0, 1.0));
}

double comfort_span_factor(const Structure& structure) {
  if (structure.spans() <= 2) return 0.7;
  return structure.articulations.empty() ? 0.9 : 1;
}

}  // namespace viaduct::bridge
