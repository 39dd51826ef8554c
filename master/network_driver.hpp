// A network on the crew's servers or, where it has none, in the master.
#pragma once

#include "master/case_run.hpp"

namespace viaduct {

std::string drive(const NetworkCase& input, CaseRun& run);

}  // namespace viaduct
