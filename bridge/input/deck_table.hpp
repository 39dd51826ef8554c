// The [bridge] table of a case.
#pragma once

#include "bridge/input/bridge_case.hpp"
#include "formats/casefile/case_table.hpp"

namespace viaduct::bridge {

/// Reads the layout and the properties, and returns the table.
CaseTable read_deck(const CaseTable& root, BridgeCase& result);

/// Once a file of samples has had its say: fills in what follows from the properties, and refuses
/// those that say too little for a bridge, or say one thing twice.
void complete_deck(const CaseTable& bridge, BridgeCase& result);

/// Of the keys of [bridge] that are not properties.
bool takes_key(Model model, std::string_view key);

}  // namespace viaduct::bridge
