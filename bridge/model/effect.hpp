// The quantities that a crossing gives rise to, and where they are read.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "base/names.hpp"
#include "bridge/model/layout.hpp"

namespace viaduct::bridge {

/// A kind of response of the deck to a crossing.
/// The first two are those of the kept modes. The others include the static part of the rest.
/// The order is that of the rows below.
enum class Effect {
  displacement,
  acceleration,
  sag,
  moment,
  shear,
  reaction,
  rotation,
  twist,
  uplift,     ///< the reaction of one bearing, whose extreme is its pull
  end_angle,  ///< the kink in the track, at an end of the deck or at an articulation
  end_step,   ///< the step in the track, at an end of the deck or at a joint
  output,     ///< a stress or a force of a finite-element model, in a unit of its channel's own
};

/// One kind of output channel: its names, and how it behaves. Checkpoints know it by its name.
struct EffectDefinition {
  std::string_view name;
  std::string_view column;  ///< with its unit
  bool is_force =
      false;            ///< it does not depend on the deck's stiffness as a whole, as movements do
  bool jumps = false;   ///< as an axle passes the place where it is read
  bool is_odd = false;  ///< its sign changes if the deck's ends are swapped
  bool is_odd_across = false;  ///< the same for its sides
  bool is_tabulated = true;    ///< else its check alone tells of it
  bool is_static = false;      ///< it is found only under the code's static load models
};

constexpr auto effect_definitions = std::to_array<EffectDefinition>({
    {"displacement", "displacement_m"},
    {"acceleration", "acceleration_ms2"},
    {"deflection", "deflection_per_span"},
    {.name = "moment", .column = "moment_Nm", .is_force = true},
    {.name = "shear", .column = "shear_N", .is_force = true, .jumps = true, .is_odd = true},
    {.name = "reaction", .column = "reaction_N", .is_force = true, .jumps = true},
    {.name = "rotation", .column = "rotation_rad", .is_odd = true},
    {.name = "twist", .column = "twist_m", .is_odd = true, .is_odd_across = true},
    {.name = "uplift",
     .column = "uplift_N",
     .is_force = true,
     .jumps = true,
     .is_tabulated = false},
    {.name = "end_angle", .column = "end_angle_rad", .is_tabulated = false, .is_static = true},
    {.name = "end_step", .column = "end_step_m", .is_tabulated = false, .is_static = true},
    {.name = "output", .column = "output", .is_force = true, .is_tabulated = false},
});

constexpr const EffectDefinition& definition_of(Effect effect) {
  return effect_definitions.at(static_cast<std::size_t>(effect));
}
static_assert(definition_of(Effect::output).name == "output");

constexpr bool is_force(Effect effect) { return definition_of(effect).is_force; }
constexpr bool is_tabulated(Effect effect) { return definition_of(effect).is_tabulated; }

/// The first of the nearest locations, on the nearest line.
inline std::size_t nearest_to(const std::vector<Location>& locations, Location place) {
  const auto distance = [&](const Location& location) {
    return std::pair(std::abs(location.offset - place.offset), std::abs(location.x - place.x));
  };
  return std::ranges::min_element(locations, {}, distance) - locations.begin();
}

/// The location nearest to x among those on the same line as one of them.
inline std::size_t nearest_on_line(const std::vector<Location>& locations, std::size_t one,
                                   double x) {
  return nearest_to(locations, {x, locations[one].offset});
}

/// A kind of traffic that may govern an effect.
enum class Traffic { none, lm71, sw0, sw2, trains };
constexpr std::array<std::string_view, 5> traffic_names{"", "LM71", "SW/0", "SW/2", "trains"};

/// The least and the greatest value at one location, which is at rest to begin with.
struct Range {
  float low = 0, high = 0;

  void widen(Range other) { *this = {std::min(low, other.low), std::max(high, other.high)}; }
  void serialize(auto& archive) { archive(low, high); }
};

inline Range operator*(double factor, Range range) {
  return {static_cast<float>(factor * range.low), static_cast<float>(factor * range.high)};
}
inline Range operator+(Range one, Range other) {
  return {one.low + other.low, one.high + other.high};
}

inline float largest_size(std::span<const Range> ranges) {
  float most = 0;
  for (const auto [low, high] : ranges) most = std::max({most, high, -low});
  return most;
}

/// For each effect, its range at each of its locations.
using Profiles = std::map<Effect, std::vector<Range>>;

inline void widen(Profiles& profiles, const Profiles& others) {
  for (const auto& [effect, own] : others) {
    std::vector<Range>& kept = profiles[effect];
    kept.resize(own.size());
    for (std::size_t i = 0; i < own.size(); ++i) kept[i].widen(own[i]);
  }
}

/// The number that stands for the bridge with every property at its mean.
constexpr std::int64_t mean_sample = -1;

/// One passage of one train at one speed over one sample of the bridge.
struct Crossing {
  std::int64_t sample = 0;
  int train = 0;
  double speed_kmh = 0;

  auto operator<=>(const Crossing&) const = default;
  void serialize(auto& archive) { archive(sample, train, speed_kmh); }
};

/// A crossing that has no result, since its solver did not converge.
struct Failure {
  Crossing crossing;
  double time = 0;  ///< since the first axle's entry

  void serialize(auto& archive) { archive(crossing, time); }
};

/// The largest size of an effect.
struct Extreme {
  Effect effect{};
  double value = 0;
  Location location;
  Crossing crossing;
  std::size_t scenario = 0;

  void serialize(auto& archive) { archive(effect, value, location, crossing, scenario); }
};

}  // namespace viaduct::bridge
