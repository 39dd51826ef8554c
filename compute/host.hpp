// The host's own processor as a device.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "compute/device.hpp"

namespace viaduct {

extern const Backend host_backend;

/// One thread, in the widest vectors that this processor has.
void host_sweep(const Sweep& sweep, std::span<float> peaks);
/// The same in double precision, with no step or point skipped.
void double_sweep(const Sweep& sweep, std::span<float> peaks);
void host_ride(const InteractionBatch& ride, std::span<float> peaks);
/// Of its first lane, from the first axle's entry, in the rows of ride_kernel.inc.
std::vector<float> record_ride(const InteractionBatch& ride);
std::string host_vector_instructions();

void set_blas_threads(int threads);
int blas_thread_count();

/// OpenBLAS takes a processor newer than itself for one of 2004. This tells the processes that are
/// started from here better.
void name_blas_kernels();

}  // namespace viaduct
