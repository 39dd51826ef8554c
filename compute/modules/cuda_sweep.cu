// The CUDA sweep kernels.
#include "compute/modules/cuda_kernels.hpp"

namespace viaduct {
namespace {

#include "compute/modules/cuda_operations.inc"
#define UNROLLED FULLY_UNROLLED
#define IN_REGISTERS FULLY_UNROLLED
#define ALIGNED(row) static_cast<const float*>(__builtin_assume_aligned(row, row_alignment))

template <int MODES>
struct Kernel {
  // Four floats are then one load. GpuLayout starts each table on such a boundary.
  static constexpr int row_alignment = MODES == 4 ? 16 : 4;
#include "compute/oscillators.inc"
#include "compute/peak_search.inc"
#include "compute/stretch_kernel.inc"
#include "compute/sweep_kernel.inc"

#include "compute/modules/gpu_sweep.inc"
};

template <int WIDTH>
struct TeamKernel {
  static constexpr int MODES = Teams(WIDTH).modes, THREADS = Teams(WIDTH).threads;
  static constexpr int row_alignment = MODES == 4 ? 8 : 4;  // two floats lead a corner's row
#include "compute/oscillators.inc"
#include "compute/peak_search.inc"
#include "compute/stretch_kernel.inc"

#include "compute/modules/gpu_team_search.inc"
#include "compute/modules/gpu_team_sweep.inc"
};

template <int MODES>
__global__ void __launch_bounds__(Teams(MODES).threads)
    sweep_kernel(const RunLayout* __restrict__ runs, const float* __restrict__ inputs, int points,
                 int all_lanes, float* __restrict__ peaks) {
  Kernel<MODES>::sweep_lane(blockIdx.x * blockDim.x + threadIdx.x, &runs[blockIdx.y].table, inputs,
                            points, all_lanes, peaks);
}

// More than twelve warps on a multiprocessor would leave a stretch too few registers.
template <int WIDTH>
__global__ void __launch_bounds__(Teams(WIDTH).threads, 12 * 32 / Teams(WIDTH).threads)
    team_kernel(const RunLayout* __restrict__ runs, const float* __restrict__ inputs, int points,
                int all_lanes, float* __restrict__ peaks, int probes, int spacing) {
  __shared__ typename TeamKernel<WIDTH>::Board board;
  TeamKernel<WIDTH>::sweep_group(blockIdx.x, &board, &runs[blockIdx.y].table, inputs, points,
                                 all_lanes, peaks, probes, spacing);
}

}  // namespace

int oldest_cuda_architecture() { return std::min({__CUDA_ARCH_LIST__}) / 10; }

void launch_cuda_sweep(const Sweep& sweep, const GpuLayout& layout, const RunLayout* runs,
                       const float* inputs, float* peaks) {
  const dim3 grid(layout.groups, sweep.runs.size());
  const auto launch = [&](auto kernel, auto... more) {
    kernel<<<grid, layout.teams.threads, 0, cudaStreamPerThread>>>(
        runs, inputs, sweep.points, static_cast<int>(sweep.phase_steps.size()), peaks, more...);
  };
  with_width<kernel_widths>(sweep.width(), [&]<int WIDTH>() {
    if constexpr (Teams(WIDTH).members == 1) {
      launch(sweep_kernel<WIDTH>);
    } else {
      launch(team_kernel<WIDTH>, layout.probes, layout.probe_spacing);
    }
  });
}

}  // namespace viaduct
