// The report.html of a search for differentially methylated regions.
#pragma once

#include "apps/methylation/report.hpp"
#include "formats/report/summary_parts.hpp"

namespace viaduct::methylation {

/// `reads` is what `write_viewer_files` returns.
std::string report_html(const DmrCase& input, const DmrOutcome& outcome, Json reads);

}  // namespace viaduct::methylation
