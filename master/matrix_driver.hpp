// Dense algebra on the crew's servers or, where it has none, in the master.
#pragma once

#include "master/case_run.hpp"

namespace viaduct {

std::string drive(const MatrixCase& input, CaseRun& run);

/// Works for the library in another process, until that has gone.
void serve_client(const Options& options, Crew& crew);

}  // namespace viaduct
