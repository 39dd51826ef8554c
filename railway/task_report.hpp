// What a worker makes of a task, so that the master has only to add it to the rest.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "railway/findings.hpp"

namespace viaduct {

/// The tables that a case may do without.
struct WantedRows {
  bool crossings = true, samples = true;

  void serialize(auto& archive) { archive(crossings, samples); }
};

struct TaskReport {
  Findings findings;
  std::map<std::string, std::string> rows;  ///< by the name of their table
  /// If the task had only some of the trains: its sample, which the findings and rows leave out.
  std::vector<SampleResult> parts;
  std::vector<double> values;

  void serialize(auto& archive) { archive(findings, rows, parts, values); }
};

}  // namespace viaduct
