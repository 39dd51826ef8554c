// Finds how many damped sines some readings hold.
#pragma once

#include "bridge/identification/damped_sines.hpp"

namespace viaduct::bridge {

/// Starts from the guesses, drops those that the readings do not bear out, and adds the strongest
/// sine of the residual until the next would be noise, or one is forced.
SineFit find_sines(const arma::mat& readings, double step_s, std::vector<DampedSine> guesses);

/// A sine that dies in a few cycles, or that hardly decays at first, stands for a train's last
/// axles.
bool has_forced_sine(const SineFit& fit);

/// Whether two sines are nearer in frequency than this many times the widths of their peaks.
bool overlap(const DampedSine& one, const DampedSine& other, double widths);

}  // namespace viaduct::bridge
