// The direct method for one bridge, whose bearings may yield.
#pragma once

#include <optional>
#include <span>

#include "bridge/solvers/direct_integrator.hpp"
#include "bridge/solvers/kernels.hpp"
#include "bridge/solvers/peaks.hpp"

namespace viaduct::bridge {

/// What the method takes for a bridge if the case gives no step.
double usual_direct_step(const Study& study, const BridgeSample& bridge);

/// One for all crossings of a bridge, which then share one factorisation. Too many steps, or too
/// short a profile, is an InputError.
double direct_time_step(const Study& study, const BridgeSample& bridge);

/// Solves one bridge's crossings by direct time integration. Damping and acceleration are those of
/// a linear deck's modes, and yielding changes the modes. So a crossing in which a bearing yields
/// is solved again in those of the yielded deck, and the worse counts. That is exact both where no
/// bearing yields, and where all do at once. The study must outlive it.
class DirectSolver {
 public:
  DirectSolver(const Study& study, BridgeSample bridge);

  [[nodiscard]] const BridgeSample& bridge() const { return bridge_; }

  /// The lanes are this bridge's, and the peaks have room for details. Any profiles are widened.
  void solve(int train, std::span<const Lane> lanes, Peaks& peaks, Profiles* profiles = nullptr);

  /// With the largest acceleration: each effect near x, or else where it peaks.
  History history(const Crossing& crossing, std::optional<double> x = {});

 private:
  DirectIntegrator& yielded();

  const Study* study_;
  BridgeSample bridge_, yielded_bridge_;
  double time_step_;
  DirectIntegrator elastic_;
  std::optional<DirectIntegrator> yielded_;
};

}  // namespace viaduct::bridge
