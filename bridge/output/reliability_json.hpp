// A bridge's reliability as JSON.
#pragma once

#include "bridge/output/outcome.hpp"
#include "formats/report/summary_parts.hpp"

namespace viaduct::bridge {

/// For summary.json: the keys `exceedance` and `reliability`, and the case's own tables.
Json exceedance_json(const Study& study, const Reliability& found);
Json reliability_json(const BridgeCase& input, const Reliability& found);
void add_reliability_inputs(const BridgeCase& input, Json& inputs);

/// What reliability.js draws.
Json reliability_charts(const Study& study, const Reliability& found);

}  // namespace viaduct::bridge
