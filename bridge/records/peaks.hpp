// The peak accelerations of measured passages.
#pragma once

#include "bridge/records/record.hpp"

namespace viaduct::bridge {

/// EN 1990, A2.4.4.2.1, unless 1.5 times the first frequency or the third mode's is higher.
constexpr double code_low_pass_hz = 30;

/// Gives each passage its sensors' peaks under `low_pass` with this cut-off.
void measure_peaks(Record& record, double low_pass_hz, int threads = 1);

}  // namespace viaduct::bridge
