// Limits that refuse a run which would never end or fit in memory.
#pragma once

#include "bridge/decks/deck.hpp"

namespace viaduct::bridge {

/// Each throws an InputError that names the key to change.
void check_steps(const Study& study, const BridgeSample& bridge);
/// Of the step that vehicles, or the direct method, take through so many seconds.
void check_step(const Study& study, const Train& train, double seconds, double time_step);
void check_full_order(const Study& study, int unknowns);

}  // namespace viaduct::bridge
