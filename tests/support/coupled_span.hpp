// Coaches on a simple span by sine modes and Runge and Kutta's rule: an independent answer.
#pragma once

#include "bridge/solvers/peaks.hpp"

namespace viaduct::bridge {

/// ICE 3 coaches that share their bogies cross 20 m of 6,000 kg/m, with an EI of 7e9, 1 % damping
/// and three modes, read at midspan. The track lies `height` sin(x / 2 m) above its line.
RoutePeaks coupled_span(int coaches, double speed, double height);

}  // namespace viaduct::bridge
