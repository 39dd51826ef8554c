// What the test program was started with.
#pragma once

#include "compute/device.hpp"
#include "protocol/link.hpp"

namespace viaduct {

/// The one named by --device, for tests tagged [device].
Device& test_device();
const DeviceInfo& test_device_info();

/// For tests tagged [mpi], which run on rank 0 while rank 1 serves with that device.
inline Link test_link() { return Link(MPI_COMM_WORLD, MPI_COMM_WORLD); }
constexpr int test_server = 1;

}  // namespace viaduct
