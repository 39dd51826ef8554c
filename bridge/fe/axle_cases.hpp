// The static load cases that stand on one short length of a track. Each is a point of every
// influence line, and so shows what the modes leave out there.
#pragma once

#include "bridge/fe/solutions.hpp"

namespace viaduct::bridge {

/// A static load case that is one axle, or one wheel.
struct AxleCase {
  std::size_t column = 0;  ///< among the solutions
  std::size_t track = 0;
  std::array<bool, 2> is_on_rail{};  ///< the right one, and the left
  double x = 0;
  double load = 0;                     ///< downwards
  std::vector<double> modal_response;  ///< each mode's static coordinate under it
};

/// By track, and then along it.
std::vector<AxleCase> axle_cases_of(const PlacedMesh& placed, const Solutions& solutions);

/// Each case's share in a load at x on one rail: linear between neighbours, and fading where there
/// is none near.
std::vector<double> shares_of(std::span<const AxleCase> cases, const LaidTrack& laid,
                              std::size_t track, std::size_t rail, double x);

}  // namespace viaduct::bridge
