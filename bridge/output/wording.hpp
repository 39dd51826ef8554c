// A bridge's figures as an engineer would say them.
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "bridge/checks/check.hpp"
#include "bridge/checks/definitions.hpp"
#include "bridge/model/study.hpp"
#include "formats/report/wording.hpp"

namespace viaduct::bridge {

/// "600 crossings (1 bridge × 10 trains × 60 speeds)"
std::string crossings_text(const Study& study);
/// These round down, as a speed that is allowed must be.
double whole_kmh(double speed_kmh);
double line_speed_for(double speed_kmh);
/// "up to 312 km/h, which permits a line speed of 260 km/h"
std::string with_line_speed(double speed_kmh);

/// To two decimals, and never 1.00 if the check fails.
double rounded_utilisation(const Check& check);
/// "HSLM-A1 at 260 km/h (sample 3)"
std::string crossing_text(const Study& study, const Crossing& crossing);
/// "x = 12.5 m, y = -2.25 m"
std::string location_text(const Study& study, const Location& location);
/// Both of those, as far as they are known.
std::string occasion_text(const Study& study, const Crossing& crossing,
                          const std::optional<Location>& location);
/// "met", "fails", "waived" or "not shown"; or "within" or "beyond" if it is not required.
std::string_view result_text(const Study& study, const Check& check);
/// "α·Φ·δ = 1.21 × 1.14 × 12.3 mm ≤ L/n = 30 m / 600"
std::string formula_text(const Check& check);
std::string_view standards_text(Edition edition);
/// "yes", or "not below 9.4 m; 1.42 times at 4.7 m"
std::string coverage_text(const Train& train);
/// "0.04 (95 % interval 0.011 to 0.0993), reliability index 1.75"
std::string probability_text(const Exceedance& exceedance);
/// "deck acceleration or passenger comfort"
std::string limit_state_text(const Study& study);
/// "moving loads" and "interaction": the moving-load peaks, and the study's own.
std::pair<std::string, std::string> comparison_names(const Study& study);

}  // namespace viaduct::bridge
