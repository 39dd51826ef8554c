// Vehicles that ride on their suspension, in the vertical plane.
#pragma once

#include <vector>

#include "bridge/model/parameter.hpp"

namespace viaduct::bridge {

constexpr double gravity = 9.81;

/// Coaches in a row, each resting its ends on two bogies, which it shares with its neighbours.
/// One coach is a car. With none, this is a mass on a spring over one axle.
struct Vehicle {
  int coaches = 0;
  double position = 0;  ///< of its first axle, behind the train's
  double bogie_centres = 0, wheelbase = 0;
  int part = 0;  ///< the item of its properties

  [[nodiscard]] int axles() const { return coaches == 0 ? 1 : 2 * (coaches + 1); }
  [[nodiscard]] double position_of(int axle) const {
    const int bogie = axle / 2;
    return position + bogie * bogie_centres + axle % 2 * wheelbase;
  }
  [[nodiscard]] double end() const { return position_of(axles() - 1); }

  void serialize(auto& archive) { archive(coaches, position, bogie_centres, wheelbase, part); }
};

/// A spring and a damper side by side.
struct Spring {
  double stiffness = 0, damping = 0;
};

/// A vehicle's numbers in one sample. A sprung mass is a body on a primary spring.
struct Suspension {
  /// The factor multiplies them all, and so keeps the vehicle's frequencies.
  Suspension(const Vehicle& of, const Properties& properties, double factor = 1);

  [[nodiscard]] double load_of(int axle) const;
  /// The time in which its slowest motion falls to a twentieth, or `longest_settling`.
  [[nodiscard]] double settling_seconds() const;

  static constexpr double longest_settling = 10;

  Vehicle vehicle;
  double body_mass = 0, body_inertia = 0, bogie_mass = 0, bogie_inertia = 0, wheelset_mass = 0;
  Spring primary;    ///< over each axle
  Spring secondary;  ///< under each end of a body
};

std::vector<Suspension> suspensions_of(const std::vector<Vehicle>& vehicles,
                                       const Properties& properties, double factor = 1);

}  // namespace viaduct::bridge
