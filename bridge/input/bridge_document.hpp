// The tables of a bridge's case file.
#pragma once

#include "bridge/input/bridge_case.hpp"
#include "formats/casefile/case_table.hpp"

namespace viaduct::bridge {

BridgeCase read_bridge_document(toml::table document, const CaseSource& source);

}  // namespace viaduct::bridge
