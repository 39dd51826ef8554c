// Fatigue, the fleet and the line category in words, in the summary and in a bridge's report.
#pragma once

#include <string>

#include "bridge/output/deck_data.hpp"
#include "bridge/output/outcome.hpp"
#include "formats/report/html.hpp"
#include "formats/report/summary_parts.hpp"

namespace viaduct::bridge {

/// "38 years left", "ended 3 years ago" or "over 1,000 years left"
std::string life_text(double remaining_years);
/// Of the worst detail: its damage, its life, and the train that does most to it.
std::string fatigue_text(const Study& study, const FatigueResults& results);
/// For each new train: "ICE4 is worse in acceleration (1.32 times) and fatigue (11 times)".
std::vector<std::string> fleet_texts(std::span<const FleetRatio> ratios);
/// "acceleration" of "acceleration_ms2".
std::string_view quantity_name(const FleetRatio& ratio);

/// For the terminal.
std::string fatigue_lines(const BridgeOutcome& outcome);
/// The summary's keys `fatigue`, `fleet` and `line_category`, if the bridge has them.
Json fatigue_json(const BridgeOutcome& outcome);

void add_fatigue(const BridgeOutcome& outcome, Page& page);
void add_fleet(const BridgeOutcome& outcome, Page& page);
/// What fatigue.js draws, if fatigue was assessed.
ChartJson fatigue_charts(const BridgeOutcome& outcome);

}  // namespace viaduct::bridge
