// A quicker sweep on a CPU core, for few modes and one of the two peaks.
#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "compute/sweep.hpp"

namespace viaduct {

/// With more modes, the search of the points takes longer than the steps.
constexpr std::array one_peak_widths{1, 2, 3, 4};

/// In shorter steps, the first mode's stiffness is lost in the rounding of the other terms.
inline bool suits_one_peak(const Sweep& sweep) {
  constexpr float min_phase_step = 0.018F;
  return sweep.width() <= one_peak_widths.back() &&
         std::ranges::min(sweep.phase_steps) >= min_phase_step;
}

/// As `host_sweep` to within rounding, if the floors of one peak are all infinite. The floors of
/// the other change no bit of a peak that passes them.
void host_sweep_one_peak(const Sweep& sweep, std::span<float> peaks);

}  // namespace viaduct
