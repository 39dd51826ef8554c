// A channel's offset and drift.
#pragma once

#include <span>

namespace viaduct::bridge {

/// What was taken from a channel, and what is left of it.
struct RemovedBaseline {
  double drift = 0;      ///< from the baseline's lowest to its highest
  double quiet_rms = 0;  ///< which a quarter of the record is below
  double peak = 0;
};

/// Subtracts a curve that follows changes slower than about 0.1 Hz. Under a passage it follows the
/// quiet readings on both sides, so unlike a high-pass filter it does not smear one. NaN becomes 0.
RemovedBaseline remove_baseline(std::span<float> values, double rate_hz);

}  // namespace viaduct::bridge
