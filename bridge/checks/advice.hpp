// Whether the code asks for a dynamic analysis at all (EN 1991-2, 6.4.4 and figure 6.9). This is
// advice: the trains are simulated whatever it says.
#pragma once

#include <optional>
#include <string>

#include "bridge/decks/deck.hpp"

namespace viaduct::bridge {

/// Where the code's flow chart ends for one bridge, and the way there.
struct Advice {
  bool needs_analysis = true;
  std::string reason;
};

/// `mean` has all effects. A chain of girders needs the analysis if any of them does.
Advice advice_on(const Study& study, const BridgeSample& mean);

/// EN 1991-2:2003, annex F: the largest v/n₀, in metres, at which a simple span needs none. Absent
/// if the tables do not cover that span.
std::optional<double> annex_f_limit(double acceleration, double span, double damping_percent,
                                    double mass);

}  // namespace viaduct::bridge
