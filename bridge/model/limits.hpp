// The checks by number, and the limits that a case sets for them.
#pragma once

#include <optional>

#include "bridge/model/code_rules.hpp"

namespace viaduct::bridge {

/// A check, by its row in bridge/checks/definitions.cpp. It needs a name here only if other code
/// singles it out.
enum class Rule {
  acceleration,
  deflection,
  lm71_deflection,
  twist,
  lm71_twist,
  track_defects,
  dynamic_factor,
  dynamic_factor_shear,
  dynamic_increment,
  frequency_band_lower,
  frequency_band_upper,
  additional_damping,
  comfort,
  wheel_unloading,
  uplift,
  lm71_uplift,
  end_rotation,
  lm71_end_rotation,
  joint_rotation,
  end_displacement,
  end_step,
  comfort_deflection,
  fatigue,
};

/// The checks' limits that have a Eurocode default. A check reads any other from its property.
struct Limits {
  double acceleration = ballasted_acceleration_limit;
  double span_over_deflection = usual_span_over_deflection;
  std::optional<double> twist;               ///< absent: the code's, for each speed
  std::optional<double> determinant_length;  ///< absent: the code's
  double lm71_factor = 1;                    ///< the line's alpha
  std::optional<double> rated_alpha;         ///< the multiple of LM71 that the bridge carries
  double comfort = very_good_comfort, wheel_unloading = usual_wheel_unloading;
  double end_displacement_mm = usual_end_displacement_mm;
  std::optional<double> end_step_mm;  ///< absent: the code's, for each speed
  bool deflection_takes_phi = true, requires_comfort = false;
  Edition edition = Edition::of_2003;

  void serialize(auto& archive) {
    archive(acceleration, span_over_deflection, twist, determinant_length, lm71_factor, rated_alpha,
            comfort, wheel_unloading, end_displacement_mm, end_step_mm, deflection_takes_phi,
            requires_comfort, edition);
  }
};

}  // namespace viaduct::bridge
