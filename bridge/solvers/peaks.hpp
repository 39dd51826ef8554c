// The peaks of a block of crossings: some samples, under some trains, at every speed.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "base/numerics.hpp"
#include "bridge/model/effect.hpp"

namespace viaduct::bridge {

/// What is known of a crossing beside its two peaks on the deck, in a study that has moving-load
/// peaks for comparison.
struct Details {
  float vehicle_acceleration = 0, wheel_unloading = 0;
  float plain_displacement = 0, plain_acceleration = 0;
  std::uint32_t displacement_point = 0, acceleration_point = 0;  ///< by the direct method
  std::optional<float> failed_at;                                ///< in seconds
  /// By the direct method, which examines every crossing: one for each effect of the model.
  std::shared_ptr<const std::vector<Extreme>> effects;

  [[nodiscard]] bool lifts_a_wheel() const { return wheel_unloading >= 1; }

  void serialize(auto& archive) {
    archive(vehicle_acceleration, wheel_unloading, plain_displacement, plain_acceleration,
            displacement_point, acceleration_point, failed_at, effects);
  }
};

/// The peak responses of the deck and the vehicles in a crossing by one route.
struct RoutePeaks {
  float displacement = 0, acceleration = 0, vehicle_acceleration = 0, wheel_unloading = 0;
  std::uint32_t displacement_point = 0, acceleration_point = 0;
};

/// The peak responses of a block of crossings, by cell and sample.
/// Cells count from the block's first train: train * speeds + speed.
struct Peaks {
  std::size_t cells = 0, samples = 0;
  std::vector<float> displacements, accelerations;
  std::vector<Details> details;  ///< if the study has moving-load peaks
  /// The modes' acceleration over the whole deck, where `accelerations` is not that.
  std::vector<float> bounding_accelerations;

  void resize(std::size_t cell_count, std::size_t sample_count) {
    cells = cell_count;
    samples = sample_count;
    displacements.resize(cells * samples);
    accelerations.resize(cells * samples);
    details.clear();
    bounding_accelerations.clear();
  }

  [[nodiscard]] std::size_t index(std::size_t cell, std::size_t sample) const {
    return cell * samples + sample;
  }
  [[nodiscard]] bool failed(std::size_t at) const {
    return !details.empty() && details[at].failed_at;
  }

  /// Takes the present peaks for the moving-load peaks.
  void add_details() {
    details.assign(displacements.size(), {});
    for (std::size_t at = 0; at < details.size(); ++at) {
      details[at].plain_displacement = displacements[at];
      details[at].plain_acceleration = accelerations[at];
    }
  }

  void clear(std::size_t at) { displacements[at] = accelerations[at] = 0; }

  /// Replaces all but the moving-load peaks of a crossing with those that were found elsewhere.
  void take(std::size_t at, const Peaks& other, std::size_t its) {
    displacements[at] = other.displacements[its];
    accelerations[at] = other.accelerations[its];
    if (other.details.empty()) return;
    details.resize(displacements.size());
    const Details plain = std::exchange(details[at], other.details[its]);
    details[at].plain_displacement = plain.plain_displacement;
    details[at].plain_acceleration = plain.plain_acceleration;
  }

  void serialize(auto& archive) {
    archive(cells, samples, displacements, accelerations, details, bounding_accelerations);
  }

  /// Keeps the larger of each peak.
  void raise(std::size_t at, const RoutePeaks& route) {
    Details& own = details[at];
    if (surpasses(route.displacement, displacements[at])) {
      displacements[at] = route.displacement;
      own.displacement_point = route.displacement_point;
    }
    if (surpasses(route.acceleration, accelerations[at])) {
      accelerations[at] = route.acceleration;
      own.acceleration_point = route.acceleration_point;
    }
    own.vehicle_acceleration = std::max(own.vehicle_acceleration, route.vehicle_acceleration);
    own.wheel_unloading = std::max(own.wheel_unloading, route.wheel_unloading);
  }
};

}  // namespace viaduct::bridge
