// What can be said of a deck's ends where their checks cannot be made.
#pragma once

#include <span>

#include "bridge/checks/appraisal.hpp"
#include "bridge/decks/extreme_samples.hpp"

namespace viaduct::bridge {

/// With no depth given, it tells how deep the deck may be.
void add_deck_ends(const Study& study, const BridgeSample& mean,
                   std::span<const SolvedRow> extremes, Scope& scope);

}  // namespace viaduct::bridge
