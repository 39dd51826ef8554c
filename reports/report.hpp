// report.html, and a line's ranking.csv.
#pragma once

#include <string>

#include "reports/html.hpp"
#include "reports/outcome.hpp"

namespace viaduct {

std::string report_html(const BridgeCase& input, const BridgeOutcome& outcome);
std::string report_html(const LineCase& input, const LineOutcome& outcome);
std::string ranking_table(const LineOutcome& outcome);

/// What report.js draws.
std::string chart_data(const BridgeCase& input, const BridgeOutcome& outcome);
std::string chart_data(const LineOutcome& outcome);

/// For a study with plain peaks.
void add_comparison(const Study& study, const BridgeOutcome& outcome, Page& page);

/// Parts that the kinds of report share.
void add_heading(const CaseSource& source, const RunFacts& run, std::string_view subject,
                 Page& page);
/// report.js draws in the place with this id.
void add_figure(std::string_view id, const std::string& caption, Page& page);
void add_warnings(const std::vector<std::string>& warnings, Page& page);
void add_assumptions(const std::vector<std::string>& assumptions, Page& page);
void add_source(const CaseSource& source, Page& page);
std::vector<std::string> assumptions_of(const Study& study);

}  // namespace viaduct
