// One crossing, step by step.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "bridge/model/effect.hpp"

namespace viaduct::bridge {

/// The time history of one effect at one location, in SI, from the first axle's entry.
struct Signal {
  Effect effect{};
  Location location;
  std::vector<float> values;

  void serialize(auto& archive) { archive(effect, location, values); }
};

/// A signal that belongs to no place on the deck, such as a vehicle's.
struct Series {
  std::string column;  ///< with its unit
  std::vector<float> values;

  void serialize(auto& archive) { archive(column, values); }
};

constexpr const char* vehicle_acceleration_column = "vehicle_acceleration_ms2";
constexpr const char* wheel_unloading_column = "wheel_unloading";

/// The time histories of one crossing, on the deck and off it.
struct History {
  Crossing crossing;
  double time_step = 0;
  std::vector<Signal> signals;  ///< in the order of their effects; a user's solver gives none
  std::vector<Series> series;

  [[nodiscard]] const Signal& of(Effect effect) const {
    return *std::ranges::find(signals, effect, &Signal::effect);
  }

  void serialize(auto& archive) { archive(crossing, time_step, signals, series); }
};

}  // namespace viaduct::bridge
