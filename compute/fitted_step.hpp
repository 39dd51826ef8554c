// The coefficients of oscillators.inc, from their closed form.
#pragma once

#include <algorithm>
#include <complex>

namespace viaduct {

/// A mode's damping and stiffness coefficients, fitted to give its exact frequency and decay.
struct FittedStep {
  double damping, stiffness;
};

/// For a mode that turns by theta in a step.
inline FittedStep fitted_step(double zeta, double theta) {
  const double turning = std::sqrt(std::max(0.0, 1 - zeta * zeta));
  const auto pole = std::exp(theta * std::complex(-zeta, turning));
  return {1 - std::norm(pole), std::norm(1.0 - pole)};
}

}  // namespace viaduct
