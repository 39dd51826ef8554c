// From what a study's tasks have found to whether its bridge passes.
#pragma once

#include "railway/appraisal.hpp"
#include "railway/envelope.hpp"
#include "railway/findings.hpp"
#include "simulation/deck.hpp"
#include "simulation/kernels.hpp"
#include "simulation/reliability_study.hpp"

namespace viaduct {

/// Examines the two governing crossings, which the findings gain, and gives the verdict. `deck`
/// gives effects, and is left knowing the bridge with the largest acceleration. `scope` is what was
/// known before the study ran.
Appraisal conclude(const Study& study, Deck& deck, Findings& findings, const Envelope& envelope,
                   const Reliability& reliability, Scope scope);

/// A whole study in this process. Its deck is not imported, and no file gives its samples.
Appraisal appraise(const Study& study, const Kernels& kernels = {});

}  // namespace viaduct
