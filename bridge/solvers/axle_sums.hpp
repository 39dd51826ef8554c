// The sum of some curves under a train's axles, at each row of a grid.
#pragma once

#include <cstddef>

#include "bridge/solvers/force_table.hpp"

namespace viaduct::bridge {

/// Adds each curve at the axles, times their loads, to rows of a width that holds all the curves.
void add_axles(const Curves& curves, const Train& train, Grid grid, float* rows, std::size_t width);

}  // namespace viaduct::bridge
