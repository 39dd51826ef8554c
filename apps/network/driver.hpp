// A network on the pool's servers or, where it has none, in the master.
#pragma once

#include "master/case.hpp"

namespace viaduct::network {

CaseKind case_kind();

}  // namespace viaduct::network
