// The master makes or finds the other ranks, and draws up the table of their roles.
#pragma once

#include <cstdint>

#include "cluster/rank_table.hpp"
#include "master/options.hpp"
#include "protocol/world.hpp"

namespace viaduct {

/// Spawns them if the master is alone.
RankTable assign_roles(World& world, const Options& options, std::int64_t useful_workers);

}  // namespace viaduct
