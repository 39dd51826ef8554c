// How much work a bridge is, and limits that refuse a run which would never end or fit in memory.
#pragma once

#include "railway/study.hpp"
#include "simulation/deck.hpp"

namespace viaduct {

/// In all crossings of one bridge at the study's own speeds.
double time_steps(const Study& study, const Dynamics& bridge);

/// Those of one usual core for one bridge, by its steps and the size of its model.
double modelled_seconds(const Study& study, const Dynamics& mean);

/// How many trials viaduct takes unasked, if each is like the mean bridge. It comes from the work
/// and not from a clock, so that a seed gives the same result on any machine.
std::int64_t affordable_trials(const Study& study, const Dynamics& mean);

/// Each throws an InputError that names the key to change.
void check_steps(const Study& study, const Dynamics& bridge);
/// Of the step that vehicles, or the direct method, take through so many seconds.
void check_step(const Study& study, const Train& train, double seconds, double time_step);
void check_full_order(const Study& study, int unknowns);

}  // namespace viaduct
