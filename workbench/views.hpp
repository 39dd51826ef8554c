// What the page draws of a study.
#pragma once

#include "bridge/output/outcome.hpp"
#include "formats/report/summary_parts.hpp"
#include "formats/result_files.hpp"

namespace viaduct::workbench {

/// Of a case that is solved: its drawing, its modes, and the values that its keys have come to.
Json deck_view(const bridge::BridgeCase& input);
/// The verdict with all that stands beside it, the checks, and the peaks against speed.
Json result_view(const bridge::BridgeOutcome& outcome);
/// Of a line or of records, whose report says the rest.
Json text_view(const HeldFiles& files);
/// For one cell of a design map.
Json verdict_view(const bridge::Appraisal& appraisal);
/// The histories of one crossing, its axles, and the track's deflection frame by frame.
Json crossing_view(const bridge::BridgeOutcome& outcome, const std::string& train,
                   double speed_kmh);

}  // namespace viaduct::workbench
