// The deflection that passengers' comfort allows (EN 1990, A2.4.4.3.2 and figure A2.3).
#pragma once

#include "bridge/model/structure.hpp"

namespace viaduct::bridge {

constexpr double comfort_chart_longest_span = 120, comfort_chart_highest_kmh = 350;

/// The chart's L/δ: for 1 m/s² in a coach, on three or more simple spans in a row.
double comfort_chart(double span, double line_speed_kmh);

/// The factor on that for the deck's own spans.
double comfort_span_factor(const Structure& structure);

}  // namespace viaduct::bridge
