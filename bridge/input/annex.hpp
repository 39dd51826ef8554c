// A national annex: a small file of limits and choices, which a case names.
#pragma once

#include "bridge/input/bridge_case.hpp"
#include "formats/casefile/case_table.hpp"

namespace viaduct::bridge {

/// If the case names one, the document gains those of its keys that it does not give itself.
void apply_annex(toml::table& document, BridgeCase& result);

}  // namespace viaduct::bridge
