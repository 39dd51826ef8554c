// The λ method. Its tables are those of a public fatigue calculator; see docs/fatigue.md.
#include "bridge/fatigue/lambda_method.hpp"

#include <algorithm>
#include <numeric>

namespace viaduct::bridge {
namespace {

constexpr double usual_tonnes = 25e6, usual_years = 100, max_steel_lambda = 1.4;

/// λ₁ for steel, by the length of the influence line.
struct SteelRow {
  double length, standard, heavy;
};

// clang-format off
constexpr auto steel_rows = std::to_array<SteelRow>({
    {1.5, 1.6, 1.65}, {2, 1.46, 1.64}, {2.5, 1.38, 1.55}, {3, 1.35, 1.51},
    {3.5, 1.17, 1.31}, {4, 1.07, 1.16}, {4.5, 1.02, 1.08}, {5, 1.03, 1.07},
    {6, 1.03, 1.04}, {7, 0.97, 1.02}, {8, 0.92, 0.99}, {9, 0.88, 0.96},
    {10, 0.85, 0.93}, {12.5, 0.82, 0.9}, {15, 0.76, 0.92}, {17.5, 0.7, 0.73},
    {20, 0.67, 0.68}, {25, 0.66, 0.65}, {30, 0.65, 0.64}, {35, 0.64, 0.65},
    {40, 0.64, 0.65}, {45, 0.64, 0.65}, {50, 0.63, 0.66}, {60, 0.63, 0.66},
    {70, 0.62, 0.66}, {80, 0.61, 0.66}, {90, 0.61, 0.66}, {100, 0.6, 0.66}});

/// λ₁ for steel in concrete: at 2 and at 20 m under the standard mix, and then under the heavy one.
/// The rows go by `DeckPlace`, and then by `concrete_row`.
constexpr std::array<std::array<std::array<double, 4>, 4>, 4> concrete_rows{{
    {{{0.9, 0.65, 0.95, 0.7}, {1, 0.7, 1.05, 0.7}, {1.25, 0.75, 1.35, 0.75}, {0.8, 0.4, 0.85, 0.4}}},
    {{{0.95, 0.5, 1.05, 0.55}, {1, 0.55, 1.15, 0.55}, {1.25, 0.55, 1.4, 0.55}, {0.75, 0.35, 0.9, 0.3}}},
    {{{0.9, 0.65, 1, 0.65}, {1.05, 0.65, 1.15, 0.65}, {1.3, 0.65, 1.45, 0.7}, {0.8, 0.35, 0.9, 0.35}}},
    {{{0.85, 0.7, 0.85, 0.75}, {0.9, 0.7, 0.95, 0.75}, {1.1, 0.75, 1.1, 0.8}, {0.7, 0.35, 0.7, 0.4}}},
}};
// clang-format on

/// Where a detail lies on a deck.
enum class DeckPlace { simple_span, inner_span, end_span, inner_support };

/// With the length of its influence line. A support's part reaches 0.15 of each span beside it.
std::pair<DeckPlace, double> place_of(const Structure& deck, double x) {
  constexpr double reach = 0.15;
  const auto is_continuous_at = [&](std::size_t support) {
    return support > 0 && support < deck.spans() &&
           deck.articulation_at(deck.supports[support].x) == nullptr;
  };
  std::size_t span = 0;
  while (span + 1 < deck.spans() && x > deck.supports[span + 1].x) ++span;
  int continuous_ends = 0;
  for (const std::size_t support : {span, span + 1}) {
    if (!is_continuous_at(support)) continue;
    if (std::abs(x - deck.supports[support].x) < reach * deck.span(span))
      return {DeckPlace::inner_support, std::midpoint(deck.span(support - 1), deck.span(support))};
    ++continuous_ends;
  }
  constexpr std::array by_ends{DeckPlace::simple_span, DeckPlace::end_span, DeckPlace::inner_span};
  return {by_ends.at(continuous_ends), deck.span(span)};
}

double steel_lambda_1(double length, bool is_heavy) {
  const auto* const above = std::ranges::lower_bound(steel_rows.begin() + 1, steel_rows.end() - 1,
                                                     length, {}, &SteelRow::length);
  const auto column = is_heavy ? &SteelRow::heavy : &SteelRow::standard;
  return std::lerp(
      above[-1].*column, above->*column,
      std::clamp((length - above[-1].length) / (above->length - above[-1].length), 0.0, 1.0));
}

std::size_t concrete_row(CurveFamily family) {
  if (family == CurveFamily::welded_bars || family == CurveFamily::bar_couplers) return 3;
  if (family == CurveFamily::tendon_couplers) return 2;
  return family == CurveFamily::curved_tendons ? 1 : 0;
}

double concrete_lambda_1(CurveFamily family, DeckPlace place, double length, bool is_heavy) {
  const auto& row = concrete_rows.at(static_cast<std::size_t>(place)).at(concrete_row(family));
  return std::lerp(row.at(is_heavy ? 2 : 0), row.at(is_heavy ? 3 : 1),
                   std::clamp(std::log10(length / 2), 0.0, 1.0));
}

/// In a mean year of the bridge's life, on its busiest track. The code takes 10 kN to the tonne.
double tonnes_per_year(const Study& study) {
  const Fatigue& fatigue = study.fatigue;
  const double first = fatigue.first_year();
  const double end = fatigue.end_year();
  std::array<double, max_tracks> tonnes{};
  for (const Service& service : fatigue.traffic) {
    const std::vector<double>& loads = service.train.loads;
    const double own = service.per_day * days_per_year * service.years_within(first, end) *
                       std::reduce(loads.begin(), loads.end()) / 1e4;
    for (std::size_t track = 0; track < max_tracks; ++track)
      tonnes.at(track) += service.uses(track) ? own : 0;
  }
  return std::ranges::max(tonnes) / (end - first);
}

}  // namespace

std::optional<LambdaCheck> lambda_check(const Study& study, const BridgeSample& bridge,
                                        const FatigueDetail& detail, const StressGauge& gauge,
                                        std::optional<double> determinant_length) {
  if (!detail.family || !determinant_length) return std::nullopt;
  const Fatigue& fatigue = study.fatigue;
  const CurveShape& shape = shape_of(*detail.family);
  const auto [place, length] = detail.determinant_length
                                   ? std::pair(DeckPlace::simple_span, *detail.determinant_length)
                                   : place_of(*bridge.structure, gauge.x());
  const auto [on_all, on_one] = gauge.lm71_ranges();
  const double k = shape.lower_slope;
  const double a = on_all > 0 ? on_one / on_all : 1;
  const double meeting = fatigue.meeting_percent / 100;
  LambdaCheck check{
      .factors = {shape.is_structural_steel
                      ? steel_lambda_1(length, fatigue.has_heavy_mix)
                      : concrete_lambda_1(*detail.family, place, length, fatigue.has_heavy_mix),
                  std::pow(tonnes_per_year(study) / usual_tonnes, 1 / k),
                  std::pow((fatigue.end_year() - fatigue.first_year()) / usual_years, 1 / k),
                  std::pow(meeting + (1 - meeting) * (std::pow(a, k) + std::pow(1 - a, k)), 1 / k)},
      .phi =
          lm71_dynamic_factor(*determinant_length,
                              shape.is_structural_steel ? Maintenance::careful : study.maintenance),
      .lm71_range_mpa = on_all,
      .strength_mpa = detail.curve.range_at(shape.reference_cycles) / detail.partial_factor};
  check.lambda = std::reduce(check.factors.begin(), check.factors.end(), 1.0, std::multiplies());
  if (shape.is_structural_steel) check.lambda = std::min(check.lambda, max_steel_lambda);
  return check;
}

}  // namespace viaduct::bridge
