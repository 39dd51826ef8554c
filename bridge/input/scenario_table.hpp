// The [[scenarios]] of a case.
#pragma once

#include <toml++/toml.h>

#include <functional>

#include "bridge/input/bridge_case.hpp"

namespace viaduct::bridge {

/// Parses a case anew, since a copy of its keys would forget where they were written.
using DocumentMaker = std::function<toml::table()>;

/// Reads each scenario that the case names, as a case of its own.
void read_scenarios(BridgeCase& given, const DocumentMaker& make);

/// The case of one bridge, whose source has its text.
BridgeCase read_with_scenarios(const CaseSource& source);

/// Adds any mass cases, and solves the mean bridge of the case and of each scenario.
void solve_scenarios(BridgeCase& given);

/// Those of a table that is laid over a case.
ChangedKeys keys_set_by(const toml::table& keys);

}  // namespace viaduct::bridge
