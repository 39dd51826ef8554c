// One crossing again, step by step, by the method that the study uses.
#pragma once

#include <optional>

#include "simulation/deck.hpp"
#include "simulation/history.hpp"

namespace viaduct {

/// On the route with the largest acceleration: each effect near x, or else where it peaks.
/// The bridge's model has its effects.
History history_of(const Study& study, Dynamics bridge, const Crossing& crossing,
                   std::optional<double> x = {});

}  // namespace viaduct
