// What `viaduct check` says of a bridge or a line.
#pragma once

#include <string>

#include "bridge/input/line_case.hpp"

namespace viaduct::bridge {

/// These solve mean bridges, time a part of the work, and may add warnings.
std::string description(BridgeCase& input);
std::string description(LineCase& input);

}  // namespace viaduct::bridge
