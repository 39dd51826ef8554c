// What a matrix case has to report.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "algebra/once.hpp"
#include "apps/matrix/case.hpp"
#include "compute/device.hpp"
#include "formats/report/run_facts.hpp"

namespace viaduct::matrix {

/// The answer of a matrix operation, and how it ran.
struct MatrixOutcome {
  RunFacts run;
  OnceAnswer answer;
  std::optional<DeviceInfo> own_device;  ///< if the master did the work itself
  Streaming streaming;                   ///< of the master's pipeline, if the work went through it
  std::vector<std::string> warnings;
};

/// "multiply of 3 by 4 and 4 by 5, in double precision"
std::string work_text(const MatrixCase& input);
std::string verdict_text(const MatrixCase& input, const MatrixOutcome& outcome);
std::string summary_json(const MatrixCase& input, const MatrixOutcome& outcome);

}  // namespace viaduct::matrix
