// A case's inputs as an engineer would say them, with no names of keys.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "bridge/input/bridge_case.hpp"

namespace viaduct::bridge {

/// What an input is, and its value with its unit.
using InputRow = std::pair<std::string, std::string>;

/// The inputs of one table of the case.
struct InputGroup {
  std::string title;
  std::vector<InputRow> rows;
};

/// With the defaults filled in.
std::vector<InputGroup> inputs_in_words(const BridgeCase& input);
/// What a scenario changes.
std::string changes_in_words(const BridgeCase& scenario);
/// Those that the case gives.
std::vector<InputRow> project_rows(const BridgeCase& input);

}  // namespace viaduct::bridge
