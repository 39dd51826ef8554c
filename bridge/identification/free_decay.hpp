// The modes in the free vibration that a train leaves behind.
#pragma once

#include "bridge/identification/matrices.hpp"
#include "bridge/identification/modes.hpp"

namespace viaduct::bridge {

/// What one passage shows.
struct FreeDecay {
  arma::uword first_row = 0;  ///< the train has left by then
  std::vector<ModeObservation> modes{};
  std::string refusal{};  ///< why it has none
};

/// `readings` has a column for each sensor. It starts with the passage, and goes on into the
/// background as far as the record allows.
FreeDecay identify_decay(const arma::mat& readings, double step_s);

}  // namespace viaduct::bridge
