// Trains as rows of axles.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "bridge/model/vehicle.hpp"

namespace viaduct::bridge {

/// A row of axles with their static loads, and any vehicles that they carry.
struct Train {
  std::string name;
  std::vector<double> positions;    ///< behind the first axle, rising from 0
  std::vector<double> loads;        ///< at rest; those of the mean vehicles
  std::vector<Vehicle> vehicles{};  ///< in their order; none if the loads are constant
  std::string source{};             ///< of a built-in train's figures
  bool is_from_memory = false;      ///< wholly or in part, so no source confirms it

  [[nodiscard]] bool rides() const { return !vehicles.empty(); }
  [[nodiscard]] double length() const { return positions.back(); }

  void serialize(auto& archive) {
    archive(name, positions, loads, vehicles, source, is_from_memory);
  }
};

Train train_of_vehicles(std::string name, std::vector<Vehicle> vehicles, const Properties& mean);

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

inline constexpr std::array sleeper_shares{0.25, 0.5, 0.25};
constexpr double usual_sleeper_spacing = 0.6;

/// How the track spreads an axle along the deck (EN 1991-2, 6.3.6). The rail puts half of the load
/// on one sleeper, and a quarter on each neighbour. Ballast widens each sleeper's strip at 4 to 1.
struct AxleSpread {
  std::optional<double> sleeper_spacing;  ///< absent: the axles are point loads
  std::optional<double> ballast_depth;    ///< below the sleepers
  double sleeper_width = 0.25;

  /// The point loads that stand for an axle: how far each is behind the first, and its share.
  [[nodiscard]] std::vector<std::pair<double, double>> shares() const;
  [[nodiscard]] Train of(const Train& train) const;

  void serialize(auto& archive) { archive(sleeper_spacing, ballast_depth, sleeper_width); }
};

/// The most that the train's leading axles can feed into an undamped resonance of this
/// wavelength, which is the speed over the frequency. It is a force (ERRI D214).
double signature(const Train& train, double wavelength);

}  // namespace viaduct::bridge
