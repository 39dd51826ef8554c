// From what a study's tasks have found to whether its bridge passes.
#pragma once

#include "bridge/checks/appraisal.hpp"
#include "bridge/checks/envelope.hpp"
#include "bridge/decks/deck.hpp"
#include "bridge/study/reliability_study.hpp"
#include "bridge/study/study_results.hpp"

namespace viaduct::bridge {

/// Examines the two governing crossings, which the results gain, and gives the verdict. `deck`
/// gives effects, and is left knowing the bridge with the largest acceleration. `scope` is what was
/// known before the study ran.
Appraisal conclude(const Study& study, ModalModelCache& deck, StudyResults& results,
                   const Envelope& envelope, const Reliability& reliability, Scope scope);

}  // namespace viaduct::bridge
