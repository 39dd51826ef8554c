// Limits that refuse a run which would never end, or never fit in memory.
#pragma once

#include "railway/study.hpp"
#include "simulation/deck.hpp"

namespace viaduct {

/// Each throws an InputError that names the key to change.
void check_steps(const Study& study, const Dynamics& bridge);
/// Of the step that vehicles, or the direct method, take through so many seconds.
void check_step(const Study& study, const Train& train, double seconds, double time_step);
void check_full_order(const Study& study, int unknowns);

}  // namespace viaduct
