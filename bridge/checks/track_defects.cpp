// How rough a measured profile is at the deck. The limits are our own.
#include "bridge/checks/track_defects.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace viaduct::bridge {
namespace {

/// The first of the profile's cells and their number, from so far before the deck to so far beyond.
std::pair<std::size_t, std::size_t> cells_at_deck(const Study& study, double approach) {
  const Profile& profile = study.way.measured;
  const auto cell_at = [&](double x) {
    return static_cast<std::size_t>(std::clamp((x - profile.origin) / profile.spacing, 0.0,
                                               static_cast<double>(profile.cells())));
  };
  const std::size_t first = cell_at(-approach);
  return {first, cell_at(study.layout.ends_and_supports.back() + approach) - first};
}

}  // namespace

bool has_own_defects(const Study& study) {
  constexpr double longest_straight = 2, rounding = 1e-8;
  const Profile& profile = study.way.measured;
  if (profile.slopes.empty()) return study.way.irregularity.has_value();
  const auto [first, count] = cells_at_deck(study, longest_straight);
  double straight = 0;
  for (std::size_t cell = first; cell < first + count && straight <= longest_straight; ++cell) {
    const bool bends = std::abs(profile.slopes[cell + 1] - profile.slopes[cell]) > rounding;
    straight = bends ? 0 : straight + profile.spacing;
  }
  return straight <= longest_straight;
}

std::optional<std::string> odd_profile(const Study& study) {
  constexpr double approach = 50, chord = 10, least_versine_mm = 0.1;
  const Profile& profile = study.way.measured;
  if (profile.slopes.empty()) return std::nullopt;
  const auto [first, count] = cells_at_deck(study, approach);
  const std::vector<double> levels = profile.levels(static_cast<std::int64_t>(first), count);
  const auto half = static_cast<std::size_t>(std::ceil(chord / 2 / profile.spacing));
  double versine_mm = 0;
  for (std::size_t i = half; i + half < levels.size(); ++i) {
    versine_mm = std::max(
        versine_mm, 1000 * std::abs(levels[i] - std::midpoint(levels[i - half], levels[i + half])));
  }
  if (versine_mm >= least_versine_mm) return std::nullopt;
  return fmt::format(
      "near the deck, the profile lies within {:.2g} mm of any chord of {:g} m, which no real "
      "track "
      "does; check that level_mm is in millimetres, or remove the profile",
      versine_mm, chord);
}

}  // namespace viaduct::bridge
