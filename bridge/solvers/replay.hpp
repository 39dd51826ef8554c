// One crossing again, step by step, by the method that the study uses.
#pragma once

#include <optional>

#include "bridge/decks/deck.hpp"
#include "bridge/model/history.hpp"

namespace viaduct::bridge {

/// Whether the direct method solves this crossing, also where only a wheel that lifts asks for it.
bool is_solved_directly(const Study& study, const BridgeSample& bridge, const Crossing& crossing);

/// On the route with the largest acceleration: each effect near x, or else where it peaks.
/// It has the effects of the bridge's model.
History history_of(const Study& study, BridgeSample bridge, const Crossing& crossing,
                   std::optional<double> x = {});

}  // namespace viaduct::bridge
