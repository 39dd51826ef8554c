// The trains of constant loads that are built in, and how a train compares with HSLM-A.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "bridge/model/train.hpp"

namespace viaduct::bridge {

constexpr std::string_view hslm_a_name = "HSLM-A";

/// "HSLM-A" gives all ten. A name that is not built in gives none.
std::vector<Train> built_in_trains(std::string_view name);
std::vector<std::string_view> built_in_train_names();

/// The reference wagon of a line category of EN 15528:2021.
struct Wagon {
  std::string_view category;
  double axle_tonnes, overhang;
  std::vector<double> spacings;

  /// Of its axles, from its front buffer.
  [[nodiscard]] std::vector<double> positions() const;
  [[nodiscard]] double length() const { return positions().back() + overhang; }
  [[nodiscard]] double tonnes_per_metre() const {
    return axle_tonnes * static_cast<double>(spacings.size() + 1) / length();
  }
  /// As many full wagons as a freight train of 740 m has room for.
  [[nodiscard]] Train train() const;
};
/// From a10 to E6.
std::span<const Wagon> line_categories();

/// A train of EN 1991-2, annex D, from type 1 to type 12.
const Train& fatigue_train(int type);

/// Where a train's signature is highest beside the envelope of HSLM-A's.
struct Coverage {
  static constexpr double shortest_wave = 4, longest_wave = 30;

  double ratio = 0, wavelength = 0;
  double covered_from = 0;  ///< no longer wave is above the envelope

  [[nodiscard]] bool is_covered() const { return ratio <= 1; }
};
Coverage coverage_by_hslm_a(const Train& train);

}  // namespace viaduct::bridge
