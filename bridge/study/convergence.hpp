// Evidence that a study's time step, mesh and modes suffice: one crossing again, with each changed.
#pragma once

#include <string_view>
#include <vector>

#include "bridge/decks/deck.hpp"

namespace viaduct::bridge {

/// One crossing of constant loads by the modal method, with one setting changed.
struct ConvergenceRun {
  std::string_view change;
  std::size_t elements = 0, modes = 0;
  double first_hz = 0, time_step = 0;
  double acceleration = 0, displacement = 0;
};

/// The first changes nothing. One that the deck does not allow is left out. `mean` is the mean
/// bridge's model, and the properties are those of the crossing's sample.
std::vector<ConvergenceRun> convergence_of(const Study& study, const SharedModel& mean,
                                           const Properties& properties, const Crossing& crossing);

}  // namespace viaduct::bridge
