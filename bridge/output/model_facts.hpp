// How a finite-element model was read, in words.
#pragma once

#include "bridge/input/bridge_case.hpp"

namespace viaduct::bridge {

/// Labels and their texts, of a case that has been solved. None unless its deck is such a model.
std::vector<std::pair<std::string, std::string>> model_facts(const BridgeCase& input);

}  // namespace viaduct::bridge
