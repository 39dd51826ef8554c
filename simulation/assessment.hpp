// Sets examined crossings against the code's limits.
#pragma once

#include <cstdint>
#include <span>

#include "railway/study.hpp"
#include "railway/task.hpp"
#include "simulation/deck.hpp"
#include "simulation/examiner.hpp"

namespace viaduct {

/// The factor for track defects, unless the loads have it already, or the train has felt them.
double defect_factor(const Study& study, const Dynamics& bridge, int train);

/// On a line of this speed, under any train that is no faster.
double twist_allowed(const Limits& limits, const Dynamics& bridge, double speed_kmh);

/// Adds the checks that need no crossing.
void assess_bridge(const Study& study, const Dynamics& bridge, Examination& examination);

/// Examines one bridge under one train at some rising speeds, and adds what that shows.
/// `crossing` names the sample and the train.
void assess(const Study& study, const Dynamics& bridge, Examiner& examiner, Crossing crossing,
            std::span<const double> speeds_kmh, Examination& examination);

/// The checks that a crossing's peak displacement allows, where nothing else of it is known.
Examination assess_displacement(const Study& study, const Dynamics& bridge, const Extreme& peak);

/// The checks of a crossing's peak acceleration.
Checks check_acceleration(const Study& study, const Dynamics& bridge, const Extreme& peak);

}  // namespace viaduct
