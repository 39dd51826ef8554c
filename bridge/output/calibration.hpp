// A model's calibration: in words, in the summary, in tables and on a page.
#pragma once

#include "bridge/output/outcome.hpp"
#include "formats/report/html.hpp"
#include "formats/report/summary_parts.hpp"
#include "formats/result_files.hpp"

namespace viaduct::bridge {

/// Both are empty for a case with no measurements. The second adds the speeds before and after.
std::string calibration_lines(const BridgeCase& input);
std::string calibration_lines(const BridgeOutcome& outcome);
/// The permitted line speeds before and after, and which one to use.
std::string before_and_after_text(const BridgeOutcome& outcome);

Json measured_json(const MeasuredInput& measured);
Json updated_json(const Calibration& calibration);
Json calibration_json(const BridgeOutcome& outcome);
void write_calibration_tables(const BridgeCase& input, ResultFiles& folder);

/// The result is the data that records.js draws from, or null if it has nothing to draw.
Json add_calibration(const BridgeOutcome& outcome, Page& page);

}  // namespace viaduct::bridge
