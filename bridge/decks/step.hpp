// How far a train moves in one step.
#pragma once

#include <algorithm>
#include <cmath>

#include "base/numerics.hpp"
#include "bridge/model/modal_model.hpp"
#include "bridge/model/study.hpp"

namespace viaduct::bridge {

/// The longest step, in time and in distance, that a bridge's crossings may take.
/// The integration is stable and in tune at any step. These bounds keep a peak from hiding between
/// two: a sine sampled n times a period loses at most (pi / n)^2 / 2 of its amplitude.
struct StepRule {
  static constexpr double per_first_period = 80;
  static constexpr double per_half_wave = 32;

  /// The highest mode asks for so many steps in 2 pi seconds.
  StepRule(double first_frequency, double highest_rate, double half_wave, double its_speed_factor)
      : longest_time(two_pi / std::max(per_first_period * first_frequency, highest_rate)),
        longest_distance(half_wave / per_half_wave),
        speed_factor(its_speed_factor) {}

  /// The methods on the full model advance crossings together, so the highest speed sets the step.
  [[nodiscard]] double time(const Study& study, double speed) const {
    if (study.capabilities().is_full_order) speed = speed_factor * study.speeds_kmh.back() * kmh;
    return std::min(longest_time, longest_distance / speed);
  }

  double longest_time, longest_distance, speed_factor;
};

/// The share of its speed over which a resonance falls by two fifths. Damping widens it, and so
/// does a train that is short beside the wavelength. The frequency is circular, and the 0.38 fits
/// the first resonance of HSLM-A1 on a span of 20 m.
inline double resonance_width(double damping_ratio, double frequency, double speed, double length) {
  const double wavelength = speed * two_pi / frequency;
  return damping_ratio + 0.38 * wavelength / std::max(length, wavelength);
}

/// Of speeds that are that width apart, one shows at least this share of any resonance peak.
constexpr float min_share_seen = 0.85F;

/// Sweeps step by distances from one fixed set of levels, so that many bridges and speeds share
/// each table of forces, and yet a crossing's step depends on nothing but that crossing.
constexpr double levels_per_halving = 4;

inline double level_height(double distance) { return -levels_per_halving * std::log2(distance); }
inline double level_distance(int step_level) { return std::exp2(-step_level / levels_per_halving); }

/// Finds the lowest step level that a bridge's rule allows at a speed.
class StepLevels {
 public:
  explicit StepLevels(const StepRule& rule)
      : by_time_(level_height(rule.longest_time)),
        by_distance_(level_height(rule.longest_distance)) {}

  [[nodiscard]] int level_at_height(double speed_height) const {
    return static_cast<int>(std::ceil(std::max(by_distance_, by_time_ + speed_height)));
  }
  [[nodiscard]] int step_level(double speed) const { return level_at_height(level_height(speed)); }

 private:
  double by_time_, by_distance_;
};

}  // namespace viaduct::bridge
