// The tables of the whole design check: scenarios.csv, design_values.csv and results.xlsx.
#pragma once

#include "bridge/output/outcome.hpp"
#include "formats/output_folder.hpp"

namespace viaduct::bridge {

void write_design_tables(const BridgeOutcome& outcome, ResultFiles& folder);

/// The verdict, the checks, the inputs, and the tables that the folder has by now.
void write_results_workbook(const BridgeOutcome& outcome, OutputFolder& folder);

/// The names of the checks whose worst values are a scenario's, or their titles.
std::string checks_governed_by(const BridgeOutcome& outcome, std::size_t scenario, bool as_titles);

}  // namespace viaduct::bridge
