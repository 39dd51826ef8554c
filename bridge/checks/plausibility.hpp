// What is odd about a study's inputs, and may be a slip that would let its bridge pass.
#pragma once

#include <string>
#include <vector>

#include "bridge/decks/deck.hpp"

namespace viaduct::bridge {

/// Values that no real bridge or train has, each with what to check. A bridge that has any of them
/// cannot pass.
std::vector<std::string> implausible_inputs(const Study& study, const BridgeSample& mean);

/// Of those that are only unusual, or that err on the safe side. A bridge whose steps or profile
/// could not serve is an InputError.
std::vector<std::string> input_warnings(const Study& study, const BridgeSample& mean);

/// What suggests a slip of units in a train. If its axles have been spread, `largest_share` is the
/// most of an axle that one load has.
std::optional<std::string> odd_axles(const Train& train, double largest_share = 1);

}  // namespace viaduct::bridge
