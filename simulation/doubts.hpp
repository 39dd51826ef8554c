// What is odd about a study's mean bridge, and may be a slip that would let it pass.
#pragma once

#include <string>
#include <vector>

#include "simulation/deck.hpp"

namespace viaduct {

/// As warnings. A bridge whose steps or profile could not serve is an InputError.
std::vector<std::string> doubts_about(const Study& study, const Dynamics& mean);

}  // namespace viaduct
