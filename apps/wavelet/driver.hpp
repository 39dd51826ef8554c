// A wavelet transform on the pool's servers or in the master.
#pragma once

#include "master/case.hpp"

namespace viaduct::wavelet {

CaseKind case_kind();

}  // namespace viaduct::wavelet
