// Finds the resonance peaks that lie between a study's speeds.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "bridge/model/study.hpp"
#include "bridge/solvers/crossing_solver.hpp"

namespace viaduct::bridge {

/// Between a curve's speeds, an examined effect's peaks are sought only from this utilisation on.
constexpr double notable_utilisation = 0.5;

/// The peaks of one crossing. Those of one that did not converge are 0.
struct CurvePoint {
  double speed_kmh = 0;
  float displacement = 0, acceleration = 0;
  float bounding_acceleration = 0;  ///< of the modes, over the whole deck
  bool is_refined = false;          ///< it lies between the study's speeds
  std::shared_ptr<const Details> details;

  [[nodiscard]] bool failed() const { return details && details->failed_at; }
  /// Whether the direct method has found all its effects.
  [[nodiscard]] bool is_examined() const { return details && details->effects; }
  /// Null unless that is so, and the model has the effect.
  [[nodiscard]] const Extreme* extreme_of(Effect effect) const;
};

CurvePoint curve_point(const Peaks& peaks, std::size_t at, double speed_kmh);

/// One bridge's peaks under one train, by rising speed.
using SpeedCurve = std::vector<CurvePoint>;

/// These speeds, and as many between them as keep any resonance from hiding.
std::vector<double> close_speeds(const BridgeSample& bridge, const Train& train,
                                 std::span<const double> speeds_kmh);

/// Adds speeds to each sample's curve until no resonance can hide, and then closes in on those
/// that matter, and on the speed at which a limit is first passed. Trials give each one's largest
/// acceleration under any train in `trial_peaks`, and then only what decides a trial is sought.
void refine(const Study& study, CrossingSolver& solver, std::span<const BridgeSample> samples,
            int train, std::span<SpeedCurve> curves, std::span<const float> trial_peaks = {});

/// The peaks of acceleration that reach half of the highest, and the highest of displacement.
std::vector<CurvePoint> resonances_of(const SpeedCurve& curve);

}  // namespace viaduct::bridge
