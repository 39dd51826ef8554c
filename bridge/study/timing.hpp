// How long a study will take, from running a small part of it.
#pragma once

#include <span>

#include "bridge/decks/deck.hpp"

namespace viaduct::bridge {

/// The estimated time of a study, in seconds of one core of this machine.
struct StudyTime {
  double samples = 0;  ///< with the mean bridge
  double trial = 0;    ///< each of those that follow them
};

/// It takes a second or so. `mean` has its effects, and `given` holds the rows of any sample file.
StudyTime time_study(const Study& study, const BridgeSample& mean,
                     std::span<const double> given = {});

/// Of one call of a user's routine, for the mean bridge. A wrong request of its is an error.
double time_user_routine(const Study& study, const BridgeSample& mean);

}  // namespace viaduct::bridge
