// The figures that a bridge's pages draw, cut down to what a page can show.
#pragma once

#include "bridge/output/deck_data.hpp"
#include "bridge/output/outcome.hpp"

namespace viaduct::bridge {

/// All that report.js draws.
std::string chart_data(const BridgeOutcome& all);
/// Each train's peaks against speed, in the scenario with the largest, and their limit.
ChartJson peaks_json(const BridgeOutcome& all);
/// Points of a curve with equal steps: in each interval, its lowest and its highest.
ChartJson thinned(std::span<const float> values, double step);
std::string chart_text(const ChartJson& json);

}  // namespace viaduct::bridge
