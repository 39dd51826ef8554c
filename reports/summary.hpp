// The summary.json of a bridge or a line.
#pragma once

#include <string>

#include "reports/outcome.hpp"

namespace viaduct {

std::string summary_json(const BridgeCase& input, const BridgeOutcome& outcome);
std::string summary_json(const LineCase& input, const LineOutcome& outcome);

/// Whether its summary has this run's fingerprint and version, and tells of no failure.
bool holds_results_of(const std::filesystem::path& folder, const RunFacts& run);

/// True too if they have no verdict.
bool stored_results_pass(const std::filesystem::path& folder);

}  // namespace viaduct
