// From the observations of many passages to the bridge's modes.
#pragma once

#include "bridge/identification/modes.hpp"

namespace viaduct::bridge {

/// Each source is one free decay, or one record's ambient vibration. By rising frequency.
std::vector<IdentifiedMode> pool_modes(std::vector<std::vector<ModeObservation>> sources);

}  // namespace viaduct::bridge
