// What line.js shows of one bridge: its cells in the table, and the part that opens when it is
// picked.
#pragma once

#include "bridge/line/bridge_record.hpp"

namespace viaduct::bridge {

/// The record has all else by now.
void add_page_data(const LineBridge& bridge, const ScenarioResults& results,
                   std::optional<double> best_kmh, BridgeRecord& record);
/// Of a bridge that could not be assessed.
void add_page_data(BridgeRecord& record);

}  // namespace viaduct::bridge
