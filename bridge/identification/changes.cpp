// Pairs the modes of two sets of records, and sets their differences against their scatter.
#include "bridge/identification/changes.hpp"

#include <algorithm>
#include <cmath>

#include "bridge/identification/damping_trend.hpp"
#include "bridge/identification/pairing.hpp"

namespace viaduct::bridge {
namespace {

/// At the other set's sensors.
std::vector<Uncertain> shape_at(const Identification& own, const IdentifiedMode& mode,
                                const Identification& other) {
  std::vector<Uncertain> shape;
  shape.reserve(other.sensors.size());
  for (const std::string& name : other.sensors) {
    const auto found = std::ranges::find(own.sensors, name);
    shape.push_back(found == own.sensors.end() ? Uncertain{NAN, NAN}
                                               : mode.shape[found - own.sensors.begin()]);
  }
  return shape;
}

// The largest of several differences is larger than one, by about a twelfth for each doubling.
void add_shape(std::span<const Uncertain> earlier, std::span<const Uncertain> present,
               std::span<const std::string> sensors, std::size_t mode,
               std::vector<ModeChange>& changes) {
  const double scale = fitting_scale(values_of(earlier), values_of(present));
  std::vector<ModeChange> all;
  for (std::size_t i = 0; i < sensors.size(); ++i) {
    if (!std::isnan(earlier[i].value + present[i].value))
      all.push_back({mode, "shape", scale * earlier[i].value, present[i].value,
                     std::hypot(scale * earlier[i].sd, present[i].sd), sensors[i]});
  }
  if (all.size() < 2) return;
  changes.push_back(std::ranges::max(all, {}, [](const ModeChange& own) {
    return std::abs(own.present - own.earlier) / own.scatter;
  }));
  changes.back().scatter *= 1 + std::log2(static_cast<double>(all.size())) / 12;
}

// The dampings are compared at an amplitude that both sets reach.
void add_figures(const IdentifiedMode& earlier, const IdentifiedMode& present, std::size_t mode,
                 std::vector<ModeChange>& changes) {
  const auto add = [&](std::string_view quantity, Uncertain one, Uncertain other) {
    changes.push_back({mode, quantity, one.value, other.value, std::hypot(one.sd, other.sd)});
  };
  add("frequency_hz", earlier.frequency_of_a_passage(), present.frequency_of_a_passage());
  const DampingTrend before(earlier);
  const DampingTrend now(present);
  const double amplitude = std::min(before.largest_amplitude(), now.largest_amplitude()) / 2;
  add("damping_percent", before.at(amplitude), now.at(amplitude));
}

}  // namespace

// Works may move a frequency by a third.
SetComparison compare(const Identification& earlier, const Identification& present) {
  constexpr double widest_shift = 0.35, least_assurance = 0.6;
  const std::vector<std::optional<std::size_t>> partners = nearest_pairs(
      present.modes.size(), earlier.modes.size(), [&](std::size_t now, std::size_t before) {
        const IdentifiedMode& own = present.modes[now];
        const IdentifiedMode& other = earlier.modes[before];
        return std::hypot(
            std::log(own.frequency_hz.value / other.frequency_hz.value) / widest_shift,
            (1 - assurance(values_of(own.shape), values_of(shape_at(earlier, other, present)))) /
                (1 - least_assurance));
      });
  SetComparison found;
  for (std::size_t mode = 0; mode < partners.size(); ++mode) {
    const IdentifiedMode& own = present.modes[mode];
    if (!partners[mode]) {
      found.only_present_hz.push_back(own.frequency_hz.value);
      continue;
    }
    const IdentifiedMode& other = earlier.modes[*partners[mode]];
    add_figures(other, own, mode, found.changes);
    add_shape(shape_at(earlier, other, present), own.shape, present.sensors, mode, found.changes);
  }
  for (std::size_t mode = 0; mode < earlier.modes.size(); ++mode) {
    if (std::ranges::count(partners, mode) == 0)
      found.only_earlier_hz.push_back(earlier.modes[mode].frequency_hz.value);
  }
  return found;
}

}  // namespace viaduct::bridge
