// The kinds of case "bridge" and "line".
#pragma once

#include "master/case.hpp"

namespace viaduct::bridge {

CaseKind bridge_kind();
CaseKind line_kind();

}  // namespace viaduct::bridge
