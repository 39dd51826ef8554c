// The speed of a known train, from the rhythm that its axles leave in a record.
#pragma once

#include "bridge/model/train.hpp"
#include "bridge/records/record.hpp"

namespace viaduct::bridge {

constexpr double slowest_found_kmh = 20, fastest_found_kmh = 500;

/// Gives the passages that have no speed the one that fits this train, where one clearly does.
void find_speeds(Record& record, const Train& train, int threads);

}  // namespace viaduct::bridge
