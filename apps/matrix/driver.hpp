// Dense algebra on the pool's servers or, where it has none, in the master.
#pragma once

#include "master/case.hpp"

namespace viaduct::matrix {

CaseKind case_kind();

}  // namespace viaduct::matrix
