// A beam's first vertical bending, among its sway and its twisting.
#pragma once

#include <cstddef>

#include "railway/bridge.hpp"

namespace viaduct {

/// Circular, and from a mesh that is no finer than this mode needs. Modes count from 1.
double beam_frequency(const Structure& structure, int mode);

/// How many modes of a beam that twists lie below its first bending.
std::size_t modes_below_bending(const Structure& structure);

/// With no sway, and no twist but what skew ties to it.
double bending_frequency(const Structure& structure);

}  // namespace viaduct
