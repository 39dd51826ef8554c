// The trains of constant loads that are built in, and how a train compares with HSLM-A.
#pragma once

#include <string_view>
#include <vector>

#include "bridge/model/train.hpp"

namespace viaduct::bridge {

constexpr std::string_view hslm_a_name = "HSLM-A";

/// "HSLM-A" gives all ten. A name that is not built in gives none.
std::vector<Train> built_in_trains(std::string_view name);
std::vector<std::string_view> built_in_train_names();

/// Where a train's signature is highest beside the envelope of HSLM-A's.
struct Coverage {
  static constexpr double shortest_wave = 4, longest_wave = 30;

  double ratio = 0, wavelength = 0;
  double covered_from = 0;  ///< no longer wave is above the envelope

  [[nodiscard]] bool is_covered() const { return ratio <= 1; }
};
Coverage coverage_by_hslm_a(const Train& train);

}  // namespace viaduct::bridge
