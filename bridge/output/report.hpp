// The report.html of one bridge.
#pragma once

#include <string>

#include "bridge/output/outcome.hpp"
#include "bridge/output/scene.hpp"
#include "formats/report/report_parts.hpp"

namespace viaduct::bridge {

/// With the picture of its finite-element model, if it has one.
std::string report_html(const BridgeOutcome& outcome, const std::optional<Scene>& scene);

/// The structure's name, or else the case's.
std::string title_of(const BridgeCase& input);
Cell verdict_cell(Verdict verdict);

// The sections of a bridge's report:
void add_front_page(const BridgeOutcome& outcome, Page& page);
void add_deck(const BridgeCase& input, Page& page);
void add_model(const BridgeOutcome& outcome, const Scene& scene, Page& page);
void add_checks(const BridgeOutcome& outcome, Page& page);
void add_load_effects(const BridgeOutcome& outcome, Page& page);
void add_modes(const BridgeOutcome& outcome, Page& page);
/// For a study with moving-load peaks.
void add_comparison(const Study& study, const StudyOutcome& outcome, Page& page);

void add_assumptions(const std::vector<std::string>& assumptions, Page& page);
std::vector<std::string> assumptions_of(const Study& study);

}  // namespace viaduct::bridge
