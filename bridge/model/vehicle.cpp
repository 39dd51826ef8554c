// Vehicles that ride on their suspension.
#include "bridge/model/vehicle.hpp"

#include <algorithm>
#include <cmath>

namespace viaduct::bridge {
namespace {

/// At low frequencies each spring takes a share of the stroke, and its damper that share squared.
Spring in_series(Spring a, Spring b) {
  const double share = b.stiffness / (a.stiffness + b.stiffness);
  return {a.stiffness * share, a.damping * share * share + b.damping * (1 - share) * (1 - share)};
}

/// An overdamped mass creeps back at about its stiffness over its damping.
double decay_rate(double mass, Spring spring) {
  return spring.damping == 0
             ? 0
             : std::min(spring.damping / (2 * mass), spring.stiffness / spring.damping);
}

}  // namespace

Suspension::Suspension(const Vehicle& of, const Properties& properties, double factor)
    : vehicle(of) {
  const auto given = [&](Property property) {
    return factor * properties[{property, vehicle.part}].value_or(0);
  };
  wheelset_mass = given(Property::wheelset_mass);
  if (vehicle.coaches == 0) {
    body_mass = given(Property::sprung_mass);
    primary = {given(Property::sprung_stiffness), given(Property::sprung_damping)};
    return;
  }
  body_mass = given(Property::body_mass);
  body_inertia = given(Property::body_inertia);
  bogie_mass = given(Property::bogie_mass);
  bogie_inertia = given(Property::bogie_inertia);
  primary = {given(Property::primary_stiffness), given(Property::primary_damping)};
  secondary = {given(Property::secondary_stiffness), given(Property::secondary_damping)};
}

double Suspension::load_of(int axle) const {
  if (vehicle.coaches == 0) return gravity * (body_mass + wheelset_mass);
  const bool shared = axle >= 2 && axle < vehicle.axles() - 2;
  return gravity * (body_mass / (shared ? 2 : 4) + bogie_mass / 2 + wheelset_mass);
}

double Suspension::settling_seconds() const {
  double rate = decay_rate(body_mass, primary);
  if (vehicle.coaches > 0) {
    const Spring end = in_series(secondary, {2 * primary.stiffness, 2 * primary.damping});
    const double in_pitch = 2 * body_inertia / std::pow(vehicle.bogie_centres, 2);
    rate = std::min(decay_rate(body_mass / 2, end), decay_rate(in_pitch, end));
  }
  return 3 / std::max(rate, 3 / longest_settling);
}

std::vector<Suspension> suspensions_of(const std::vector<Vehicle>& vehicles,
                                       const Properties& properties, double factor) {
  std::vector<Suspension> all;
  all.reserve(vehicles.size());
  for (const Vehicle& vehicle : vehicles) {
    const bool like_last = !all.empty() && all.back().vehicle.part == vehicle.part;
    all.emplace_back(like_last ? all.back() : Suspension(vehicle, properties, factor)).vehicle =
        vehicle;
  }
  return all;
}

}  // namespace viaduct::bridge
