// A deck on bilinear bearings under a static load model.
#pragma once

#include <optional>

#include "bridge/decks/deck.hpp"

namespace viaduct::bridge {

/// The same bridge with each bearing's secant stiffness under this multiple of LM71, or nothing if
/// no bearing yields. Only its static effects have a meaning.
std::optional<BridgeSample> yielded_under_lm71(const Study& study, const BridgeSample& bridge,
                                               double factor);

}  // namespace viaduct::bridge
