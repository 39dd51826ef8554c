// A line: a register of bridges, and the keys that hold where a row is silent.
#pragma once

#include <string_view>

#include "bridge/input/bridge_case.hpp"
#include "bridge/input/register.hpp"
#include "bridge/study/speed_profile.hpp"

namespace viaduct::bridge {

/// A case with [line], or a table that is run in place of one.
struct LineCase : CaseSource, Register {
  CaseSource for_rows{};  ///< the same with the trains' files read, and none of the table's notes
  Study typical{};  ///< of the first bridge that can be read, if possible with no case of its own
  std::vector<Train> trains{};  ///< of that bridge, before any spread over sleepers
  Traction traction{};
};

/// One bridge must be readable, or else the first fault is an InputError.
LineCase read_line_document(const toml::table& document, CaseSource source);

/// The case of one row, with its scenarios. Any fault is an InputError that names the row.
BridgeCase read_row(const LineCase& line, const RegisterRow& row);

/// Whether a line's case picks one of its bridges, to be run as a case of its own.
bool picks_a_bridge(const toml::table& document);
/// That bridge, named after the line and itself.
BridgeCase read_picked_bridge(const toml::table& document, CaseSource source);

}  // namespace viaduct::bridge
