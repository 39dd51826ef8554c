// report.html, and a line's ranking.csv.
#pragma once

#include <string>

#include "bridge/output/outcome.hpp"
#include "formats/report/report_parts.hpp"

namespace viaduct::bridge {

std::string report_html(const BridgeCase& input, const BridgeOutcome& outcome);
std::string report_html(const LineCase& input, const LineOutcome& outcome);
std::string ranking_table(const LineOutcome& outcome);

/// What report.js draws.
std::string chart_data(const BridgeCase& input, const BridgeOutcome& outcome);
std::string chart_data(const LineOutcome& outcome);

/// For a study with moving-load peaks.
void add_comparison(const Study& study, const BridgeOutcome& outcome, Page& page);

void add_assumptions(const std::vector<std::string>& assumptions, Page& page);
std::vector<std::string> assumptions_of(const Study& study);

}  // namespace viaduct::bridge
