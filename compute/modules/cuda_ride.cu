// The CUDA ride kernel.
#include "compute/modules/cuda_kernels.hpp"

namespace viaduct {
namespace {

#include "compute/modules/cuda_operations.inc"
#define UNROLLED _Pragma("unroll (MODES <= 3 ? MODES : 1)")
#define IN_REGISTERS UNROLLED
#define ALIGNED(row) (row)
#include "compute/profile_kernel.inc"
#include "compute/vehicle_kernel.inc"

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

template <int MODES>
__global__ void __launch_bounds__(GpuLayout::group_size, 4)
    ride_kernel(RidePlan plan, const float* __restrict__ shared, const float* __restrict__ samples,
                const float* __restrict__ profiles, const RideLane* __restrict__ lanes, int count,
                float* __restrict__ states, float* __restrict__ peaks) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= count) return;
  Kernel<MODES>::ride_lane(index, plan, shared, samples, profiles, lanes, states, peaks);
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
  with_width<ride_widths>(ride_width(ride.plan.modes), [&]<int MODES>() {
    ride_kernel<MODES>
        <<<GpuLayout::groups_for(count), GpuLayout::group_size, 0, cudaStreamPerThread>>>(
            ride.plan, shared, samples, profiles, lanes, count, states, peaks);
  });
}

}  // namespace viaduct
