// Where a study covers less than the code asks for, as far as that is known before it runs.
#pragma once

#include "bridge/checks/appraisal.hpp"
#include "bridge/decks/deck.hpp"

namespace viaduct::bridge {

/// Adds what cannot be checked, what the case narrows, and what is assumed for it. `given` holds
/// the rows of any file of samples.
void add_scope(const Study& study, const BridgeSample& mean, Scope& scope,
               std::span<const double> given = {});

/// Adds an omission, or its waiver if the study has one.
void omit(const Study& study, Omission omission, Scope& scope);

}  // namespace viaduct::bridge
