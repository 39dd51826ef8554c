// How rough a measured profile is at the deck. The limits are our own.
#include "bridge/checks/track_defects.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/math/statistics/univariate_statistics.hpp>
#include <cmath>
#include <numeric>

namespace viaduct::bridge {
namespace {

/// The distance of each level from the chord that has it in its middle, in mm. They reach from so
/// far before the deck to so far beyond.
std::vector<double> versines(const Study& study, double chord, double approach) {
  const Profile& profile = study.way.measured;
  const auto cell_at = [&](double x) {
    return static_cast<std::size_t>(std::clamp((x - profile.origin) / profile.spacing, 0.0,
                                               static_cast<double>(profile.cells())));
  };
  const auto half = static_cast<std::size_t>(std::ceil(chord / 2 / profile.spacing));
  const double reach = approach + static_cast<double>(half) * profile.spacing;
  const std::size_t first = cell_at(-reach);
  const std::vector<double> levels =
      profile.levels(static_cast<std::int64_t>(first),
                     cell_at(study.layout.ends_and_supports.back() + reach) - first);
  std::vector<double> all{0};
  for (std::size_t i = half; i + half < levels.size(); ++i)
    all.push_back(1000 * std::abs(levels[i] - std::midpoint(levels[i - half], levels[i + half])));
  return all;
}

}  // namespace

// The smoothest of the spectra gives a median of 0.42 mm.
bool has_own_defects(const Study& study) {
  constexpr double chord = 4, least_versine_mm = 0.1;
  if (study.way.measured.slopes.empty()) return study.way.irregularity.has_value();
  std::vector<double> all = versines(study, chord, chord);
  return boost::math::statistics::median(all) > least_versine_mm;
}

std::optional<std::string> odd_profile(const Study& study) {
  constexpr double approach = 50, chord = 10, least_versine_mm = 0.1;
  if (study.way.measured.slopes.empty()) return std::nullopt;
  const double versine_mm = std::ranges::max(versines(study, chord, approach));
  if (versine_mm >= least_versine_mm) return std::nullopt;
  return fmt::format(
      "near the deck, the profile lies within {:.2g} mm of any chord of {:g} m, which no real "
      "track "
      "does; check that level_mm is in millimetres, or remove the profile",
      versine_mm, chord);
}

}  // namespace viaduct::bridge
