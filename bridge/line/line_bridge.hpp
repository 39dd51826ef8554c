// From a row of a line to the bridge that is assessed.
#pragma once

#include "bridge/input/line_case.hpp"
#include "bridge/line/bridge_record.hpp"

namespace viaduct::bridge {

/// Any fault is an InputError.
LineBridge line_bridge(const LineCase& input, std::size_t row);

}  // namespace viaduct::bridge
