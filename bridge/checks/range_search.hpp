// Finds the ranges of a bridge's effects along its deck from few crossings, and with no sweep.
//
// An effect is its static value plus what the modes' swings add. The modes' envelopes bound that at
// each location and speed, and so show which crossings could widen a range that is known.
#pragma once

#include <span>

#include "bridge/checks/task_result.hpp"
#include "bridge/screening/modal_bounds.hpp"
#include "bridge/solvers/effect_bounds.hpp"

namespace viaduct::bridge {

/// Under all of a study's trains, which are of constant loads. The examination has the ranges of
/// the effects that the study profiles, with their mirror images, and the largest values of all.
Examination search_ranges(const Study& study, const BridgeSample& bridge,
                          std::span<const Effect> effects, EffectBounds& bounds,
                          const ModalBounds& modal);

/// The same where no table of peaks has the modes' bounds already.
inline Examination search_ranges(const Study& study, const BridgeSample& bridge,
                                 std::span<const Effect> effects, EffectBounds& bounds) {
  return search_ranges(study, bridge, effects, bounds, ModalBounds(study, bridge.model));
}

}  // namespace viaduct::bridge
