// Where a train arrives while the bridge still rings from the one before.
#pragma once

#include <span>

#include "bridge/records/record.hpp"

namespace viaduct::bridge {

/// The readings within the stretch at which a further train comes, after about 3 s or more with
/// none on the bridge.
std::vector<std::size_t> later_arrivals(std::span<const Sensor* const> sensors,
                                        ReadingRange stretch, double rate_hz);

}  // namespace viaduct::bridge
