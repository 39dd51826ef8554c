// Which of the three kinds of case a document is: one bridge, a line of them, or records.
#pragma once

#include <variant>

#include "bridge/input/line_case.hpp"
#include "bridge/input/records_case.hpp"

namespace viaduct::bridge {

using AnyCase = std::variant<BridgeCase, LineCase, RecordsCase>;

/// Not if it picks one of the line's bridges.
bool is_line(const toml::table& document, const CaseSource& source);

/// These solve nothing. Any fault is an InputError, and so is a case of another kind.
BridgeCase read_one_bridge(const toml::table& document, const CaseSource& source);
AnyCase read_any_case(const toml::table& document, const CaseSource& source);

}  // namespace viaduct::bridge
