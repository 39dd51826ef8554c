// The flow chart and the tables are as the program PSIDA gives them.
#include "bridge/checks/advice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "bridge/checks/check_evaluator.hpp"

namespace viaduct::bridge {
namespace {

constexpr std::array annex_f_masses{5e3,  7e3,  9e3,  10e3, 13e3, 15e3,
                                    18e3, 20e3, 25e3, 30e3, 40e3, 50e3};

/// The limits of v/n₀ from one span and damping on, by mass. 0 stands for none.
struct AnnexFRow {
  double acceleration, span, damping_percent;
  std::array<double, annex_f_masses.size()> limits;
};

// clang-format off
constexpr auto annex_f = std::to_array<AnnexFRow>({
    {3.5,    5, 2, { 1.71,  1.78,  1.88,  1.88,  1.93,  1.93,  2.13,  2.13,  3.08,  3.08,  3.54,  3.59}},
    {3.5,    5, 4, { 1.71,  1.83,  1.93,  1.93,  2.13,  2.24,  3.03,  3.08,  3.38,  3.54,  4.31,  4.31}},
    {3.5,  7.5, 2, { 1.94,  2.08,  2.64,  2.64,  2.77,  2.77,  3.06,  5.00,  5.14,  5.20,  5.35,  5.42}},
    {3.5,  7.5, 4, { 2.15,  2.64,  2.77,  2.98,  4.93,  5.00,  5.14,  5.21,  5.35,  5.62,  6.39,  6.53}},
    {3.5,   10, 1, { 2.40,  2.50,  2.50,  2.50,  2.71,  6.15,  6.25,  6.36,  6.36,  6.45,  6.45,  6.57}},
    {3.5,   10, 2, { 2.50,  2.71,  2.71,  5.83,  6.15,  6.25,  6.36,  6.36,  6.45,  6.45,  7.19,  7.29}},
    {3.5, 12.5, 1, { 2.50,  2.50,  3.58,  3.58,  5.24,  5.24,  5.36,  5.36,  7.86,  9.14,  9.14,  9.14}},
    {3.5, 12.5, 2, { 3.45,  5.12,  5.24,  5.24,  5.36,  5.36,  7.86,  8.22,  9.53,  9.76, 10.36, 10.48}},
    {3.5,   15, 1, { 3.00,  5.33,  5.33,  5.33,  6.33,  6.33,  6.50,  6.50,  6.50,  7.80,  7.80,  7.80}},
    {3.5,   15, 2, { 5.33,  5.33,  6.33,  6.33,  6.50,  6.50, 10.17, 10.33, 10.33, 10.50, 10.67, 12.40}},
    {3.5, 17.5, 1, { 3.50,  6.33,  6.33,  6.33,  6.50,  6.50,  7.17,  7.17, 10.67, 12.80, 12.80, 12.80}},
    {3.5,   20, 1, { 5.21,  5.21,  5.42,  7.08,  7.50,  7.50, 13.54, 13.54, 13.96, 14.17, 14.38, 14.38}},
    {3.5,   25, 1, { 6.25,  6.46,  6.46, 10.21, 10.21, 10.21, 10.63, 10.63, 12.75, 12.75, 12.75, 12.75}},
    {3.5,   30, 1, {    0,     0,     0, 10.56, 18.33, 18.33, 18.61, 18.61, 18.89, 19.17, 19.17, 19.17}},
    {3.5,   40, 1, {    0,     0,     0, 14.73, 15.00, 15.56, 15.56, 15.83, 18.33, 18.33, 18.33, 18.33}},
    {5.0,    5, 2, { 1.78,  1.88,  1.93,  1.93,  2.13,  2.13,  3.08,  3.08,  3.44,  3.54,  3.59,  4.13}},
    {5.0,    5, 4, { 1.88,  1.93,  2.13,  2.13,  3.08,  3.13,  3.44,  3.54,  3.59,  4.31,  4.31,  4.31}},
    {5.0,  7.5, 2, { 2.08,  2.64,  2.78,  2.78,  3.06,  5.07,  5.21,  5.21,  5.28,  5.35,  6.33,  6.33}},
    {5.0,  7.5, 4, { 2.64,  2.98,  4.86,  4.93,  5.14,  5.21,  5.35,  5.42,  6.32,  6.46,  6.67,  6.67}},
    {5.0,   10, 1, { 2.50,  2.50,  2.71,  6.15,  6.25,  6.36,  6.36,  6.46,  6.46,  6.46,  7.19,  7.19}},
    {5.0,   10, 2, { 2.71,  5.83,  6.15,  6.15,  6.36,  6.46,  6.46,  6.46,  7.19,  7.19,  7.75,  7.75}},
    {5.0, 12.5, 1, { 2.50,  3.58,  5.24,  5.24,  5.36,  5.36,  7.86,  8.33,  9.14,  9.14,  9.14,  9.14}},
    {5.0, 12.5, 2, { 5.12,  5.24,  5.36,  5.36,  7.86,  8.22,  9.53,  9.64, 10.36, 10.36, 10.48, 10.48}},
    {5.0,   15, 1, { 5.33,  5.33,  6.33,  6.33,  6.50,  6.50,  6.50,  7.80,  7.80,  7.80,  7.80,  7.80}},
    {5.0,   15, 2, { 5.33,  6.33,  6.50,  6.50, 10.33, 10.33, 10.50, 10.50, 10.67, 10.67, 12.40, 12.40}},
    {5.0, 17.5, 1, { 6.33,  6.33,  6.50,  6.50,  7.17, 10.67, 10.67, 12.80, 12.80, 12.80, 12.80, 12.80}},
    {5.0,   20, 1, { 5.21,  7.08,  7.50,  7.50, 13.54, 13.75, 13.96, 14.17, 14.38, 14.38, 14.38, 14.38}},
    {5.0,   25, 1, { 6.46, 10.20, 10.42, 10.42, 10.63, 10.63, 12.75, 12.75, 12.75, 12.75, 12.75, 12.75}},
    {5.0,   30, 1, {    0,     0,     0, 18.33, 18.61, 18.89, 18.89, 19.17, 19.17, 19.17, 19.17, 19.17}},
    {5.0,   40, 1, {    0,     0,     0, 15.00, 15.56, 15.83, 18.33, 18.33, 18.33, 18.33, 18.33, 18.33}},
});
// clang-format on

/// That of the first mode in which the sleepers' ends move far from alike.
std::optional<double> torsion_frequency(const BridgeSample& mean) {
  constexpr double min_difference = 0.5;
  const std::vector<Curves>& ends = mean.model->tracks.front().sleeper_ends;
  if (ends.empty()) return std::nullopt;
  const std::vector<double> left = ends.front().amplitudes();
  const std::vector<double> right = ends.back().amplitudes();
  Curves opposite = ends.back();
  opposite.scale(std::vector(left.size(), -1.0));
  const std::vector<double> half_differences = mean_of(ends.front(), opposite).amplitudes();
  for (std::size_t m = 0; m < left.size(); ++m) {
    if (2 * half_differences[m] > min_difference * std::max(left[m], right[m]))
      return mean.frequency(m);
  }
  return std::nullopt;
}

/// What the flow chart asks of one girder.
struct Girder {
  double length, hz, mass;
  bool is_continuous, is_simple;
};

Girder girder_of(const Study& study, const BridgeSample& mean, std::size_t number) {
  const Structure& deck = *mean.structure;
  const DeckPart extent = deck.girders()[number];
  const bool has_one_span = deck.spans_under(extent).size() == 1;
  const bool has_hinges = std::ranges::any_of(deck.articulations, [&](const Articulation& at) {
    return extent.holds(at.x) && deck.support_at(at.x) == nullptr;
  });
  double mass = HUGE_VAL;
  for (const auto& [start, end, section] : deck.stretches) {
    if (extent.holds(start) && extent.holds(end))
      mass = std::min(mass, mean.mass * (section.mass + section.strip_mass));
  }
  const auto is_plain = [&](const Support& support) {
    return !extent.holds(support.x) ||
           (support.vertical == rigid && support.rotational == 0 && !support.footing);
  };
  const bool is_simple = has_one_span && !has_hinges && !deck.has_legs() &&
                         !study.layout.traits().is_imported &&
                         std::ranges::all_of(deck.supports, is_plain) &&
                         std::abs(study.mean[Property::skew].value_or(0)) <= simple_skew_deg;
  return {study.limits.determinant_length.value_or(determinant_length(deck, extent)),
          mean.first_frequency(number) / two_pi, mass, !has_one_span && !has_hinges, is_simple};
}

/// The static checks suffice for a continuous deck, if they include very good comfort.
Advice on_continuous_deck(const Study& study, BridgeSample mean, const std::string& line) {
  mean.limits.comfort = very_good_comfort;
  const CheckEvaluator evaluator(study, mean);
  const bool is_comfortable = evaluator.can_make(Rule::comfort_deflection) &&
                              evaluator.of_deck(Rule::comfort_deflection).passed();
  return {!is_comfortable, fmt::format("{}, and the deck is continuous, {} very good comfort", line,
                                       is_comfortable ? "with" : "but not shown to give")};
}

Advice by_annex_f(const Study& study, const BridgeSample& mean, const Girder& girder) {
  const Limits& limits = study.limits;
  if (limits.edition == Edition::of_2023) return {true, "the tables of annex F are of 2003 only"};
  if (!girder.is_simple || study.maintenance != Maintenance::careful || limits.lm71_factor < 1 ||
      girder.hz > highest_usual_frequency_hz(girder.length)) {
    return {true,
            "annex F is only for simple spans with careful maintenance, α of 1 or more, and n₀ not "
            "above the band"};
  }
  const auto limit =
      annex_f_limit(limits.acceleration, girder.length, 100 * mean.damping_ratio, girder.mass);
  if (!limit) return {true, "annex F has no limit for this span, mass and damping"};
  const double wavelength = study.highest_line_speed_kmh() * kmh / girder.hz;
  return {wavelength > *limit,
          fmt::format("v/n₀ = {:.3g} m is {} annex F's limit of {:g} m", wavelength,
                      wavelength > *limit ? "over" : "within", *limit)};
}

Advice advice_on(const Study& study, const BridgeSample& mean, const Girder& girder) {
  constexpr double conventional_kmh = 200, long_span = 40, torsion_ratio = 1.2;
  const bool is_fast = study.highest_line_speed_kmh() > conventional_kmh + 1e-6;
  const double low = lowest_usual_frequency_hz(girder.length);
  const double high = highest_usual_frequency_hz(girder.length);
  const bool is_in_band = girder.hz >= low && girder.hz <= high;
  const std::string line = is_fast ? "the line is over 200 km/h" : "the line is not over 200 km/h";
  if (!is_fast && girder.is_continuous) return on_continuous_deck(study, mean, line);
  if (is_fast && !girder.is_simple)
    return {true, fmt::format("{}, and the deck is not {}a simple span on rigid supports", line,
                              study.layout.traits().is_imported ? "known to be " : "")};
  const std::string way =
      fmt::format("{}{}; n₀ = {:.3g} Hz is {} the band of {:.3g} to {:.3g} Hz", line,
                  !is_fast                     ? ""
                  : girder.length >= long_span ? ", on 40 m or more"
                                               : ", on less than 40 m",
                  girder.hz,
                  is_in_band         ? "in"
                  : girder.hz > high ? "above"
                                     : "below",
                  low, high);
  if (is_in_band && (!is_fast || girder.length >= long_span)) return {false, way};
  if (!is_fast && girder.hz > high) return {true, way};
  const auto torsion = torsion_frequency(mean);
  if (torsion && *torsion / two_pi <= torsion_ratio * girder.hz)
    return {true,
            fmt::format("{}; torsion, at {:.3g} Hz, is not over 1.2 n₀", way, *torsion / two_pi)};
  const Advice advice = by_annex_f(study, mean, girder);
  return {advice.needs_analysis, fmt::format("{}; {}", way, advice.reason)};
}

}  // namespace

Advice advice_on(const Study& study, const BridgeSample& mean) {
  Advice advice;
  const std::vector<DeckPart> girders = mean.structure->girders();
  for (std::size_t girder = 0; girder < girders.size(); ++girder) {
    advice = advice_on(study, mean, girder_of(study, mean, girder));
    if (!advice.needs_analysis) continue;
    const auto [from, to] = girders[girder];
    if (girders.size() > 1) advice.reason += fmt::format(" (from x = {:g} to {:g} m)", from, to);
    break;
  }
  return advice;
}

std::optional<double> annex_f_limit(double acceleration, double span, double damping_percent,
                                    double mass) {
  constexpr double rounding = 1 + 1e-6;
  const double table = acceleration >= direct_fastening_acceleration_limit
                           ? direct_fastening_acceleration_limit
                           : ballasted_acceleration_limit;
  const auto column =
      std::ranges::upper_bound(annex_f_masses, rounding * mass) - annex_f_masses.begin();
  if (acceleration < table || column == 0) return std::nullopt;
  double limit = 0;
  for (double of_span = 0; const AnnexFRow& row : annex_f) {
    if (row.acceleration != table || row.span > rounding * span) continue;
    if (std::exchange(of_span, row.span) != row.span) limit = 0;
    if (row.damping_percent <= rounding * damping_percent) limit = row.limits[column - 1];
  }
  return limit > 0 ? std::optional(limit) : std::nullopt;
}

}  // namespace viaduct::bridge
