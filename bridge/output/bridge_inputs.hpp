// A bridge's case with its defaults filled in.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "bridge/output/outcome.hpp"
#include "formats/report/summary_parts.hpp"

namespace viaduct::bridge {

Json inputs_json(const BridgeCase& input);

/// The same for a person: each "table.key" and its value.
std::vector<std::pair<std::string, std::string>> resolved_inputs(const BridgeCase& input);

}  // namespace viaduct::bridge
