// Where a study covers less than the code asks for, as far as that is known before it runs.
#pragma once

#include "railway/appraisal.hpp"
#include "simulation/deck.hpp"

namespace viaduct {

/// Adds what cannot be checked, what the case narrows, and what is assumed for it.
void add_scope(const Study& study, const Dynamics& mean, Scope& scope);

/// Adds an omission, or its waiver if the study has one.
void omit(const Study& study, Omission omission, Scope& scope);

}  // namespace viaduct
