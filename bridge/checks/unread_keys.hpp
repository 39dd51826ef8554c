// The keys of a deck that a user's routine must read, and does not.
#pragma once

#include <string>
#include <vector>

#include "bridge/decks/deck.hpp"

namespace viaduct::bridge {

/// A sentence for each. A routine may have a model of its own, so it must read only the keys that
/// vary, and all of the mass if it reads a part. It is called once if there is such a key.
std::vector<std::string> unread_keys(const Study& study, const BridgeSample& mean);

}  // namespace viaduct::bridge
