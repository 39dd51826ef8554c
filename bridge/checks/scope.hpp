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

/// Whether the ballast's depth is random, and reaches at least half as far as the mass cases'. The
/// rule is our own.
bool spreads_ballast(const Study& study, std::span<const double> given);

/// For a case whose own variation of the ballast, as `how` says, cannot stand for the mass cases.
Omission without_mass_cases(std::string_view how);

}  // namespace viaduct::bridge
