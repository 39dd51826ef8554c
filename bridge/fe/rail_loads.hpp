// What a wheel's load does to each solution, once the track has spread it over the deck.
#pragma once

#include "bridge/fe/solutions.hpp"
#include "bridge/model/train.hpp"

namespace viaduct::bridge {

/// The mean deflection under a wheel's footprint, at close and equal steps along one track. They
/// reach so far beyond the deck that it is zero at both ends.
struct RailLoads {
  std::vector<double> x;
  std::array<std::vector<SolutionRow>, 2> rails;  ///< the right one, and then the left
};

/// The width of deck that carries a track: its sleepers, and any ballast's spread at 4 to 1.
double carrying_width(const AxleSpread& spread);

/// EN 1991-2, 6.3.6. With ballast, each rail loads its half of that width, and else its own line.
RailLoads rail_loads(const LaidTrack& track, const AxleSpread& spread, Solutions& solutions);

}  // namespace viaduct::bridge
