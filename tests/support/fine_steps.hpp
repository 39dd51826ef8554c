// Any modal deck by the classical Runge-Kutta method with a tiny step: slow, and independent of
// the sweep's recurrence, tables and corners.
#pragma once

#include "tests/support/exact_span.hpp"

namespace viaduct::bridge {

/// Of the study's mean bridge, first train and first speed. With no points, at one every 10 cm.
ExactPeaks finely_stepped_peaks(const Study& study);

}  // namespace viaduct::bridge
