// The trains and speeds of a case.
#pragma once

#include "bridge/input/bridge_case.hpp"
#include "formats/casefile/case_table.hpp"

namespace viaduct::bridge {

/// A built-in name, or a file: a table of axles, or vehicles in TOML.
/// Any other name gives none. The case gains the file, and the vehicles' numbers.
std::vector<Train> trains_named(const std::string& name, BridgeCase& result);
std::vector<std::string_view> known_train_names();
/// Whether a list of trains takes this name without looking for a file.
bool is_built_in_train(const std::string& name);

/// In any form that a list of trains takes. Vehicles become their axle loads at rest.
Train read_one_train(const CaseValue& item, BridgeCase& result);

/// The study has only the trains of vehicles until the traffic is complete.
void read_traffic(const CaseTable& root, BridgeCase& result);

/// Once the deck's spans are known: picks the code's trains, and spreads the axles.
void complete_traffic(BridgeCase& result);

}  // namespace viaduct::bridge
