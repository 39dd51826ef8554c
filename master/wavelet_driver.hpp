// A wavelet transform on the crew's servers or in the master.
#pragma once

#include "master/case_run.hpp"

namespace viaduct {

std::string drive(const WaveletCase& input, CaseRun& run);

}  // namespace viaduct
