// What is told of a bridge's reliability: in words, in tables, in the summary and on the page.
#pragma once

#include <string>
#include <vector>

#include "bridge/output/outcome.hpp"
#include "formats/report/html.hpp"
#include "formats/result_files.hpp"

namespace viaduct::bridge {

/// The crossings, and a guess at the trials that follow them.
std::string plan_text(const Study& study);
/// The crossings, and the trials that followed them.
std::string work_text(const Study& study, const Reliability& found);
/// "by subset simulation in 6 levels, from 23,700 bridges"
std::string scheme_text(const Reliability& found);
/// "up to 312 km/h, which permits a line speed of 260 km/h"
std::string target_speed_text(const Study& study, const Reliability& found);
/// "mass raised by 19 % meets the target"
std::string remedy_text(const RemedySearch& search, const ImpossibleBridges& impossible);
/// "mass_kg_per_m + EI_Nm2"
std::string influence_name(const Study& study, const Influence& influence);
/// By variable.
std::vector<double> values_at(const Study& study, const DesignPoint& point);
std::vector<std::string> warnings_of(const Study& study, const Reliability& found);

/// Labelled lines of a short report.
std::string reliability_lines(const BridgeCase& input, const Reliability& found);

void write_reliability_tables(const Study& study, const Reliability& found, ResultFiles& folder);

constexpr std::string_view surrogate_file = "surrogate.safetensors";
/// Of the governing scenario, if its study fitted one.
void write_surrogate(const BridgeOutcome& outcome, ResultFiles& folder);

void add_reliability(const BridgeCase& input, const Reliability& found, Page& page);

}  // namespace viaduct::bridge
