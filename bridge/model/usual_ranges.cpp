// The usual ranges of a bridge's properties.
#include "bridge/model/usual_ranges.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace viaduct::bridge {
namespace {

/// A mass per length that grows with the span.
struct MassLine {
  double constant, per_metre;

  [[nodiscard]] double at(double span) const { return constant + per_metre * span; }
};

/// By type, the lightest and the heaviest. The lightest steel deck has no ballast.
constexpr std::array<std::array<MassLine, 2>, deck_type_names.size()> mass_lines{{
    {{{1500, 50}, {9000, 300}}},
    {{{5000, 100}, {16000, 400}}},
    {{{7000, 150}, {22000, 600}}},
    {{{6000, 250}, {22000, 900}}},
    {{{5000, 250}, {22000, 900}}},
}};

/// Of a simple span. What LM71's axles add to its spread load is taken as one load at midspan.
double stiffness_for_lm71(double span) {
  using Lm71 = LoadModel71;
  constexpr double under_axles = Lm71::axles * Lm71::spacing;
  const double added =
      std::lerp(Lm71::axle_load, Lm71::axles * Lm71::axle_load - under_axles * Lm71::spread_load,
                std::min(1.0, span / under_axles));
  return usual_span_over_deflection * lm71_dynamic_factor(span, Maintenance::standard) * span *
         span * (5 * Lm71::spread_load * span / 384 + added / 48);
}

}  // namespace

UsualRange usual_mass(std::optional<DeckType> type, double span) {
  const auto lines_of = [](DeckType own) { return mass_lines.at(static_cast<std::size_t>(own)); };
  return {lines_of(type.value_or(DeckType::steel))[0].at(span),
          lines_of(type.value_or(DeckType::reinforced))[1].at(span)};
}

UsualRange usual_damping(double span) {
  const auto [low, high] = std::minmax({code_damping_percent(DeckType::steel, span),
                                        code_damping_percent(DeckType::prestressed, span),
                                        code_damping_percent(DeckType::reinforced, span)});
  return {low, high};
}

UsualRange usual_frequency_hz(std::span<const double> spans, double mass) {
  const double longest = std::ranges::max(spans);
  const auto count = static_cast<double>(spans.size());
  const double determinant = std::max(
      longest, count > 1
                   ? std::min(1 + count / 10, 1.5) * std::reduce(spans.begin(), spans.end()) / count
                   : 0);
  const double by_deflection =
      std::numbers::pi / 2 / (longest * longest) * std::sqrt(stiffness_for_lm71(longest) / mass);
  const double low = std::max(lowest_usual_frequency_hz(determinant), by_deflection);
  return {low, std::max(low, highest_usual_frequency_hz(longest))};
}

}  // namespace viaduct::bridge
