// How much work a bridge is.
#pragma once

#include "bridge/decks/deck.hpp"
#include "bridge/model/study.hpp"

namespace viaduct::bridge {

/// In all crossings of one bridge at the study's own speeds.
double time_steps(const Study& study, const BridgeSample& bridge);

/// Those of one usual core for one bridge, by its steps and the size of its model.
double modelled_seconds(const Study& study, const BridgeSample& mean);

// What viaduct does unasked comes from the work and not from a clock, so that a seed gives the same
// result on any machine.

/// How many samples of a screened study are also swept in full.
std::int64_t affordable_sweeps(const Study& study, const BridgeSample& mean);

/// How many trials may be taken, if each is like the mean bridge.
std::int64_t affordable_trials(const Study& study, const BridgeSample& mean, bool are_screened);

/// How many screened trials a study can afford that only say whether they fail. None, unless they
/// share their mode shapes.
std::int64_t affordable_counts(const Study& study, const BridgeSample& mean);

}  // namespace viaduct::bridge
