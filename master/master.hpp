// The master: makes the other ranks, runs cases on them, and ends the job.
#pragma once

#include "master/options.hpp"
#include "protocol/world.hpp"

namespace viaduct {

/// Returns the exit status, unless a rank is so busy that the job must be aborted with it.
int lead(World& world, Options options);

}  // namespace viaduct
