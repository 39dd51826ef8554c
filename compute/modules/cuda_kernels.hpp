// The launches of the CUDA kernels, each on the calling thread's stream. Pointers are the device's.
#pragma once

#include "compute/modules/gpu_layout.hpp"
#include "compute/ride.hpp"
#include "compute/sweep.hpp"

namespace viaduct {

/// The lowest compute capability that they were built for, as 75 for 7.5.
int oldest_cuda_architecture();

void launch_cuda_sweep(const Sweep& sweep, const GpuLayout& layout, const RunLayout* runs,
                       const float* inputs, float* peaks);
void launch_cuda_ride(const InteractionBatch& ride, const float* shared, const float* samples,
                      const std::uint8_t* phases, const RideLane* lanes, float* profiles,
                      float* states, float* peaks);

}  // namespace viaduct
