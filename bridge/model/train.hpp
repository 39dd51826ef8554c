// Trains as rows of axles, and those of constant loads that are built in.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bridge/model/vehicle.hpp"

namespace viaduct::bridge {

/// A row of axles with their static loads, and any vehicles that they carry.
struct Train {
  std::string name;
  std::vector<double> positions;    ///< behind the first axle, rising from 0
  std::vector<double> loads;        ///< at rest; those of the mean vehicles
  std::vector<Vehicle> vehicles{};  ///< in their order; none if the loads are constant

  [[nodiscard]] bool rides() const { return !vehicles.empty(); }
  [[nodiscard]] double length() const { return positions.back(); }

  void serialize(auto& archive) { archive(name, positions, loads, vehicles); }
};

Train train_of_vehicles(std::string name, std::vector<Vehicle> vehicles, const Properties& mean);

/// "HSLM-A" gives all ten. A name that is not built in gives none.
std::vector<Train> built_in_trains(std::string_view name);
std::vector<std::string_view> built_in_train_names();

/// Equal coaches with equal axle loads.
struct RegularTrain {
  int coaches = 0;
  double coach_length = 0, axle_load = 0;
  std::optional<double> wheelbase;      ///< absent: single axles stand in for the bogies
  std::optional<double> bogie_centres;  ///< of one coach; absent: neighbours share a bogie
};
Train regular_train(std::string name, const RegularTrain& regular);

/// EN 1991-2, figure 6.13.
Train hslm_b(std::string name, int axles, double spacing);

/// EN 1991-2, figure 6.14: those that the chart gives on both sides of any span in this range.
std::vector<Train> hslm_b_for(double shortest_span, double longest_span);

/// EN 1991-2, table 6.4: a simple span under this takes HSLM-B in place of HSLM-A.
constexpr double hslm_b_span = 7;

/// EN 1991-2, 6.3.6.1: half of each load on one sleeper, and a quarter on each neighbour.
Train spread_over_sleepers(const Train& train, double sleeper_spacing);

/// The most that the train's leading axles can feed into an undamped resonance of this
/// wavelength, which is the speed over the frequency. It is a force (ERRI D214).
double signature(const Train& train, double wavelength);

}  // namespace viaduct::bridge
