// The kernels on numbers that count their own arithmetic.
#pragma once

#include "compute/ride.hpp"

namespace viaduct {

/// The sums, products, fused pairs of them, maxima and comparisons that the crossings need, each
/// run alone. They are estimated from every `stride`th.
double operations_in(const Sweep& sweep, int stride);
double operations_in(const InteractionBatch& ride, int stride);

}  // namespace viaduct
