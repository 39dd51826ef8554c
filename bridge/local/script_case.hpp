// A case as a script gives it, in JSON: a path or its tables and keys, and changes to it.
#pragma once

#include "formats/casefile/case_source.hpp"
#include "formats/report/summary_parts.hpp"

namespace viaduct::bridge {

/// The keys become a case's text, and columns that stand for a file become held tables. The text of
/// a path is not read. The source shares the request's columns.
CaseSource source_of_request(const std::shared_ptr<const Json>& request);

/// The arguments with which `viaduct run` takes the same case. Any files that this needs are
/// written to the request's folder.
std::vector<std::string> write_request(const std::shared_ptr<const Json>& request);

}  // namespace viaduct::bridge
