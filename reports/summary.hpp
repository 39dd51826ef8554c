// summary.json.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "reports/outcome.hpp"

namespace viaduct {

std::string summary_json(const BridgeCase& input, const BridgeOutcome& outcome);
std::string summary_json(const LineCase& input, const LineOutcome& outcome);

/// Whether its summary has this run's fingerprint and version.
bool holds_results_of(const std::filesystem::path& folder, const RunFacts& run);

/// The summary's inputs for a person: each "table.key" and its value.
std::vector<std::pair<std::string, std::string>> resolved_inputs(const BridgeCase& input);

}  // namespace viaduct
