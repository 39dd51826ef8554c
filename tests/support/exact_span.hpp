// A simple span under moving loads in closed form. It shares no code with the solvers.
#pragma once

#include "bridge/model/study.hpp"

namespace viaduct::bridge {

struct ExactPeaks {
  double displacement = 0, acceleration = 0;
};

/// Of the study's mean bridge, first train and first speed. With no points, over the whole deck.
ExactPeaks exact_span_peaks(const Study& study);

}  // namespace viaduct::bridge
