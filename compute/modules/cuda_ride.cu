// The CUDA ride kernels.
#include "compute/modules/cuda_kernels.hpp"

namespace viaduct {
namespace {

#include "compute/modules/cuda_operations.inc"
#define UNROLLED _Pragma("unroll (MODES <= 3 ? MODES : 1)")
#define IN_REGISTERS UNROLLED
#define ALIGNED(row) (row)
#include "compute/profile_kernel.inc"
#include "compute/vehicle_kernel.inc"

#include "compute/ride_train.inc"

template <int MODES>
struct Kernel {
#include "compute/oscillators.inc"
#include "compute/peak_search.inc"

#include "compute/ride_kernel.inc"

#include "compute/modules/gpu_ride.inc"
};

__global__ void profile_kernel(RidePlan plan, const float* __restrict__ shared,
                               Phases __restrict__ phases, int count,
                               float* __restrict__ profiles) {
  const int sample = blockIdx.x * blockDim.x + threadIdx.x;
  if (sample < count) Kernel<1>::lay_column(sample, plan, shared, phases, profiles);
}

// Neighbouring groups take the vehicles of the same lanes, and so read the same profiles.
__global__ void __launch_bounds__(GpuLayout::group_size, 5)
    vehicle_kernel(RidePlan plan, const float* __restrict__ shared,
                   const float* __restrict__ samples, const float* __restrict__ profiles,
                   const RideLane* __restrict__ lanes, int count, float* __restrict__ states,
                   float* __restrict__ peaks, bool departs) {
  const int index = blockIdx.x / plan.vehicles * blockDim.x + threadIdx.x;
  if (index >= count) return;
  Kernel<1>::ride_vehicle({plan, shared, samples, profiles, lanes, states, peaks}, index,
                          blockIdx.x % plan.vehicles, departs);
}

template <int MODES>
__global__ void __launch_bounds__(GpuLayout::group_size, 4)
    deck_kernel(RidePlan plan, const float* __restrict__ shared, const float* __restrict__ samples,
                const float* __restrict__ profiles, const RideLane* __restrict__ lanes, int count,
                float* __restrict__ states, float* __restrict__ peaks) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= count) return;
  Kernel<MODES>::ride_deck({plan, shared, samples, profiles, lanes, states, peaks}, index);
}

}  // namespace

void launch_cuda_ride(const InteractionBatch& ride, const float* shared, const float* samples,
                      const std::uint8_t* phases, const RideLane* lanes, float* profiles,
                      float* states, float* peaks) {
  if (ride.plan.cells > 0) {
    profile_kernel<<<GpuLayout::groups_for(ride.profiles()), GpuLayout::group_size, 0,
                     cudaStreamPerThread>>>(ride.plan, shared, phases, ride.profiles(), profiles);
  }
  const auto count = static_cast<int>(ride.lanes.size());
  const auto launch = [&](auto kernel, int per_lane, auto... more) {
    kernel<<<GpuLayout::groups_for(count) * per_lane, GpuLayout::group_size, 0,
             cudaStreamPerThread>>>(ride.plan, shared, samples, profiles, lanes, count, states,
                                    peaks, more...);
  };
  cudaMemsetAsync(peaks, 0, ride.lanes.size() * RIDE_PEAKS * sizeof(float), cudaStreamPerThread);
  launch(vehicle_kernel, ride.plan.vehicles, false);
  with_width<ride_widths>(ride_width(ride.plan.modes),
                          [&]<int MODES>() { launch(deck_kernel<MODES>, 1); });
  launch(vehicle_kernel, ride.plan.vehicles, true);
}

}  // namespace viaduct
