// What each train alone may do on a bridge: its passing speed, and the bands of speed that fail.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "bridge/model/limits.hpp"
#include "bridge/model/speed_band.hpp"

namespace viaduct::bridge {

/// The peak acceleration against the speed, as the highest value in each of some equal steps.
struct AccelerationCurve {
  static constexpr std::size_t steps = 80;

  SpeedBand speeds{};
  std::vector<float> peaks{};

  /// Raises the steps that a band of speeds reaches into.
  void raise(SpeedBand band, float peak);

  void serialize(auto& archive) { archive(speeds, peaks); }
};

/// The speeds at which one train meets the checks.
struct TrainLimit {
  std::string train{};
  double passing_kmh = HUGE_VAL;     ///< it passes up to this speed; 0: not even at the lowest
  std::optional<Rule> rule{};        ///< that fails next. Absent: none does, or a probability
  bool is_by_probability = false;    ///< which sets the passing speed
  std::vector<SpeedBand> failing{};  ///< rising and apart; the first starts at the passing speed
  AccelerationCurve curve{};
  double studied_kmh = HUGE_VAL;  ///< the highest speed, once the study is done

  /// Absent if it passes at none.
  [[nodiscard]] std::optional<double> highest_passing_kmh() const {
    return passing_kmh > 0 ? std::optional(std::min(passing_kmh, studied_kmh)) : std::nullopt;
  }
  /// Joins it with those that it leaves no usable gap to.
  void add_failing(SpeedBand band);
  /// The speeds up to the one given that pass, although a lower one fails.
  [[nodiscard]] std::vector<SpeedBand> windows(double highest_kmh) const;
  /// With that of another sample, scenario or range of speeds.
  void merge(const TrainLimit& other);

  void serialize(auto& archive) {
    archive(train, passing_kmh, rule, is_by_probability, failing, curve, studied_kmh);
  }
};

/// By the trains' names.
void merge(const std::vector<TrainLimit>& others, std::vector<TrainLimit>& limits);

}  // namespace viaduct::bridge
