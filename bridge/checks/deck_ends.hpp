// What can be said of a deck's ends where their checks cannot be made.
#pragma once

#include <span>

#include "bridge/checks/appraisal.hpp"
#include "bridge/decks/deck.hpp"

namespace viaduct::bridge {

/// With no depth given, it tells how deep the deck may be. `given` holds the rows of any file of
/// samples.
void add_deck_ends(const Study& study, const BridgeSample& mean, std::span<const double> given,
                   Scope& scope);

}  // namespace viaduct::bridge
