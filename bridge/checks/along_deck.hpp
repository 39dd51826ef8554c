// What the ranges of the effects along the mean deck show.
#pragma once

#include <vector>

#include "bridge/checks/appraisal.hpp"
#include "bridge/decks/deck.hpp"

namespace viaduct::bridge {

/// Adds what trains would give the other way, where symmetry has spared that.
void add_mirror_image(const Study& study, const ModalModel& mean, Profiles& profiles);

/// By effect, sign and place. The trains' effects have the factor for track defects.
std::vector<Lm71Excess> beyond_lm71(const Study& study, const BridgeSample& mean,
                                    const Profiles& profiles);

}  // namespace viaduct::bridge
