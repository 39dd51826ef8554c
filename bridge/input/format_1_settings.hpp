// The settings with which a run began, if viaduct 0.1 wrote its first checkpoint. Its rows so far,
// and the state that sums them up, fit no others.
#pragma once

#include <string_view>

#include "bridge/input/bridge_case.hpp"
#include "formats/casefile/case_table.hpp"

namespace viaduct::bridge {

constexpr std::string_view format_1_line_defaults =
    "line = {}\n"
    "traffic = { trains = 'HSLM-A', speeds_kmh = { from = 144, to = 420, count = 60 } }";

/// In place of today's defaults, wherever the document is silent.
void restore_format_1_settings(const toml::table& document, BridgeCase& result);

}  // namespace viaduct::bridge
