// The CUDA sweep kernel.
#include "compute/modules/cuda_kernels.hpp"

namespace viaduct {
namespace {

#define ROUTINE static __device__ __forceinline__
#define GLOBAL
#define FULLY_UNROLLED _Pragma("unroll")
#define UNROLLED _Pragma("unroll (MODES <= 32 ? MODES : 4)")
#define IN_REGISTERS _Pragma("unroll (MODES <= 8 ? MODES : 1)")
// Four floats are then one load. GpuLayout starts each table on such a boundary.
#define ALIGNED(row) static_cast<const float*>(__builtin_assume_aligned(row, MODES % 4 ? 4 : 16))
#include "compute/modules/gpu_operations.inc"

template <int MODES>
struct Kernel {
#include "compute/oscillators.inc"
#include "compute/peak_search.inc"
#include "compute/stretch_kernel.inc"
#include "compute/sweep_kernel.inc"

#include "compute/modules/gpu_sweep.inc"
};

template <int MODES>
__global__ void __launch_bounds__(GpuLayout::group_size)
    sweep_kernel(const RunLayout* __restrict__ runs, const float* __restrict__ inputs, int points,
                 int all_lanes, float* __restrict__ peaks) {
  Kernel<MODES>::sweep_lane(blockIdx.x * blockDim.x + threadIdx.x, &runs[blockIdx.y].table, inputs,
                            points, all_lanes, peaks);
}

}  // namespace

int oldest_cuda_architecture() { return std::min({__CUDA_ARCH_LIST__}) / 10; }

void launch_cuda_sweep(const Sweep& sweep, int groups, const RunLayout* runs, const float* inputs,
                       float* peaks) {
  const dim3 grid(groups, sweep.runs.size());
  with_width<kernel_widths>(sweep.width(), [&]<int MODES>() {
    sweep_kernel<MODES><<<grid, GpuLayout::group_size, 0, cudaStreamPerThread>>>(
        runs, inputs, sweep.points, static_cast<int>(sweep.phase_steps.size()), peaks);
  });
}

}  // namespace viaduct
