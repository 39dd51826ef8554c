// The envelope of one mode's acceleration in a crossing, in steps that do not depend on its period.
//
// By the distance s that the train has travelled, the acceleration a under the modal force F obeys
//
//     a'' + 2 zeta kappa a' + kappa^2 a = F''        kappa = omega / v
//
// So a = Im Z / Im mu, where Z' = mu Z + F'' and mu = kappa (-zeta + i sqrt(1 - zeta^2)). Then
// |Z| / Im mu bounds a at any phase. F is cubic in each step, which is integrated exactly.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

namespace viaduct {

/// What F'' does to one mode in a step, and at its end.
struct ForcingStep {
  float impulse;  ///< the integral of F''
  float tilt;     ///< its moment about the step's middle, over the step's length
  float jump;     ///< of F
  float kink;     ///< the jump of F'
};

/// One train's modal forces on one route.
struct Forcing {
  std::vector<double> ends;        ///< of its steps, rising from 0
  std::vector<ForcingStep> steps;  ///< all of the first mode's, then the second's, and so on
};

/// One value for each of the speeds that are followed together.
constexpr std::size_t speed_lanes = 16;
using SpeedLanes = std::array<float, speed_lanes>;

/// One mode at some speeds.
struct ModeAtSpeeds {
  std::size_t mode;
  float damping_ratio;     ///< under 1
  SpeedLanes wavenumbers;  ///< kappa
};

/// For each forcing, the largest |Z| at the end of a step. No step is longer than the one given.
void host_envelopes(std::span<const Forcing> forcings, double longest_step,
                    const ModeAtSpeeds& mode, std::span<SpeedLanes> sizes);

/// The envelopes go by mode and speed, and the weights by row and mode. For each speed, the most by
/// which a row's sum passes that row's room. The speeds fill whole `SpeedLanes`.
void host_excesses(std::span<const float> envelopes, std::span<const float> weights,
                   std::span<const float> rooms, std::span<float> most);

}  // namespace viaduct
