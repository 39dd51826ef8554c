// The summary.json of a bridge or a line.
#pragma once

#include <string>

#include "bridge/output/outcome.hpp"
#include "formats/report/summary_parts.hpp"

namespace viaduct::bridge {

std::string summary_json(const BridgeOutcome& outcome);

/// The keys that the summary of a bridge or of a line starts with.
Json bridge_run_json(std::string_view kind, const RunFacts& run);

}  // namespace viaduct::bridge
