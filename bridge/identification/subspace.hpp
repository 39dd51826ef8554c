// The modes in ambient vibration, by stochastic subspace identification from its covariances.
#pragma once

#include <functional>

#include "bridge/identification/matrices.hpp"
#include "bridge/identification/modes.hpp"

namespace viaduct::bridge {

/// Ambient vibration is taken in segments of so many readings, and needs so many of them.
constexpr std::size_t ambient_rows = 2048, least_ambient_segments = 12;

/// `segment` gives each one's readings, with a column for each sensor.
std::vector<ModeObservation> identify_ambient(std::size_t segments,
                                              const std::function<arma::mat(std::size_t)>& segment,
                                              double step_s);

}  // namespace viaduct::bridge
