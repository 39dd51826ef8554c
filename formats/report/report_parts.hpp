// Parts that all reports share.
#pragma once

#include <string>
#include <vector>

#include "formats/casefile/case_source.hpp"
#include "formats/report/html.hpp"
#include "formats/report/run_facts.hpp"

namespace viaduct {

void add_heading(std::string_view title, const RunFacts& run, std::string_view subject, Page& page);
/// The script draws in the place with this id.
void add_figure(std::string_view id, const std::string& caption, Page& page);
void add_warnings(const std::vector<std::string>& warnings, Page& page);
void add_source(const CaseSource& source, Page& page);

}  // namespace viaduct
