// The kinds of case "bridge", "line" and "records".
#pragma once

#include "master/case.hpp"

namespace viaduct::bridge {

CaseKind bridge_kind();
CaseKind line_kind();
CaseKind records_kind();

}  // namespace viaduct::bridge
