// A bridge's case with its defaults filled in.
#pragma once

#include "bridge/output/outcome.hpp"
#include "formats/report/summary_parts.hpp"

namespace viaduct::bridge {

Json inputs_json(const BridgeCase& input);

}  // namespace viaduct::bridge
