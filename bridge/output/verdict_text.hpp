// The outcome of a run in a few lines.
#pragma once

#include <optional>
#include <string>

#include "bridge/output/outcome.hpp"

namespace viaduct::bridge {

std::string verdict_text(const BridgeOutcome& outcome);

/// "30 m in 1 span, 25000 kg/m, EI 7e+10 N·m², 2.92 Hz, 1 % damping"
std::string deck_text(const Study& study, const BridgeSample& mean);
std::string deck_line(const Study& study, const BridgeSample& mean);

/// "deck acceleration is at 104 % of its limit"
std::string utilisation_text(const Check& check);
/// That of the governing check, or the probability if it decides.
std::string reason_of(const Study& study, const Appraisal& appraisal);
/// Why the verdict is what it is: that, or what was not checked.
std::string reason_text(const BridgeOutcome& outcome);
/// "from 80 up to 368.5 km/h, which permits a line speed of 307 km/h"
std::string passing_text(const Study& study, const Appraisal& appraisal,
                         std::string_view scenario = "");
std::string passing_text(const BridgeOutcome& outcome);
/// ", and again for 2 scenarios", or nothing.
std::string scenarios_text(const BridgeCase& given);

/// Says that a reliability is that of one scenario.
std::string alone_text(const ScenarioOutcome& scenario);

}  // namespace viaduct::bridge
