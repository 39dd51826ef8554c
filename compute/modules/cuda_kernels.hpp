// The launches of the CUDA kernels, each on the calling thread's stream. Pointers are the device's.
#pragma once

#include "compute/modules/gpu_layout.hpp"
#include "compute/ride.hpp"
#include "compute/sweep.hpp"

namespace viaduct {

void launch_cuda_sweep(const Sweep& sweep, int groups, const RunLayout* runs, const float* inputs,
                       float* peaks);
void launch_cuda_ride(const Ride& ride, const float* shared, const float* samples,
                      const std::uint8_t* phases, const RideLane* lanes, float* profiles,
                      float* states, float* peaks);

}  // namespace viaduct
