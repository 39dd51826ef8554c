// One crossing again, step by step, by the method that the study uses.
#pragma once

#include <optional>

#include "railway/history.hpp"
#include "simulation/deck.hpp"

namespace viaduct {

/// On the route with the largest acceleration: each effect near x, or else where it peaks.
/// The modal method gives the effects that the bridge's model has.
History history_of(const Study& study, Dynamics bridge, const Crossing& crossing,
                   std::optional<double> x = {});

}  // namespace viaduct
