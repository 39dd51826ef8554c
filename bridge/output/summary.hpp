// The summary.json of a bridge or a line.
#pragma once

#include <string>

#include "bridge/output/outcome.hpp"

namespace viaduct::bridge {

std::string summary_json(const BridgeOutcome& outcome);
std::string summary_json(const LineCase& input, const LineOutcome& outcome);

}  // namespace viaduct::bridge
