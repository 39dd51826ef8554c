// The amplitude spectrum of a history.
#pragma once

#include <span>
#include <vector>

namespace viaduct::bridge {

/// The Fourier amplitudes of a time history, at equally spaced frequencies.
struct Spectrum {
  double step_hz = 0;
  std::vector<float> amplitudes;  ///< from 0 Hz; a sine that lasts the whole time shows its own
};

Spectrum amplitude_spectrum(std::span<const float> values, double time_step, double highest_hz);

}  // namespace viaduct::bridge
