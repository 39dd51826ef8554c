// Rules of EN 1991-2:2003 and EN 1990:2002 Annex A2.
#include "bridge/model/code_rules.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace viaduct::bridge {

double code_damping_percent(DeckType type, double span) {
  const double short_by = std::max(0.0, 20 - span);
  if (type == DeckType::steel || type == DeckType::composite) return 0.5 + 0.125 * short_by;
  return (type == DeckType::prestressed ? 1.0 : 1.5) + 0.07 * short_by;
}

double additional_damping_percent(double span) {
  const double above = span * (0.0187 - 0.00064 * span);
  const double below = 1 - span * (0.0441 + span * (0.0044 - 0.000255 * span));
  return std::max(0.0, above / below);
}

double code_cutoff_hz(double first_frequency_hz) {
  return std::max(30.0, 1.5 * first_frequency_hz);
}

double determinant_length(const Structure& structure, DeckPart member) {
  const Support& first = structure.supports.front();
  const Support& last = structure.supports.back();
  const std::vector<double> spans = structure.spans_under(member);
  const auto is_in_a_span = [&](double x) {
    return x > first.x && x < last.x && structure.support_at(x) == nullptr;
  };
  if (is_in_a_span(member.from) || is_in_a_span(member.to))
    return std::min(member.to - member.from, std::ranges::min(spans));
  std::vector<double> lengths = spans;
  if (structure.has_legs()) lengths.insert(lengths.end(), {first.leg.height, last.leg.height});
  const auto count = static_cast<double>(lengths.size());
  const double mean = std::reduce(lengths.begin(), lengths.end()) / count;
  return std::max(std::ranges::max(spans), count > 1 ? std::min(1 + count / 10, 1.5) * mean : 0);
}

double determinant_length(const Structure& structure) {
  double longest = structure.longest_span();
  for (const DeckPart member : structure.members())
    longest = std::max(longest, determinant_length(structure, member));
  return longest;
}

double lowest_usual_frequency_hz(double length) {
  return length <= 20 ? 80 / length : 23.58 * std::pow(length, -0.592);
}

double highest_usual_frequency_hz(double length) { return 94.76 * std::pow(length, -0.748); }

double lm71_dynamic_factor(double length, Maintenance maintenance) {
  const double root = std::sqrt(length) - 0.2;
  return maintenance == Maintenance::careful ? std::clamp(1.44 / root + 0.82, 1.0, 1.67)
                                             : std::clamp(2.16 / root + 0.73, 1.0, 2.0);
}

double dynamic_increment(double speed, double length, double first_frequency_hz) {
  const double k = speed / (2 * length * first_frequency_hz);
  return k < 0.76 ? k / (1 - k + std::pow(k, 4)) : 1.325;
}

double track_defect_factor(double length, double first_frequency_hz, Maintenance maintenance) {
  const auto fading = [length](double over) { return std::exp(-std::pow(length / over, 2)); };
  const double phi = 0.56 * fading(10) + 0.5 * (length * first_frequency_hz / 80 - 1) * fading(20);
  return 1 + std::max(0.0, phi) * (maintenance == Maintenance::careful ? 0.5 : 1);
}

double twist_limit(double speed_kmh) {
  if (speed_kmh <= 120) return 4.5e-3;
  return speed_kmh <= 200 ? 3e-3 : 1.5e-3;
}

}  // namespace viaduct::bridge
