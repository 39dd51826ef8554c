// A network's own kernels on an NVIDIA GPU.
#include <array>
#include <utility>

#include "compute/modules/cuda_tensors.hpp"
#include "compute/modules/gpu_groups.hpp"

namespace viaduct {
namespace {

#define ROUTINE __device__ __forceinline__
#define GLOBAL
#define LOCAL
#define BARRIER __syncthreads()
#define GROUP blockIdx.x
#define THREAD static_cast<int>(threadIdx.x)
#define RESTRICT __restrict__
#include "compute/modules/gpu_lanes.inc"
#include "compute/tensor_kernels.inc"

#include "compute/modules/gpu_tensors.inc"

template <int Kernel>
__global__ void run(const TensorCall call, int slices, float* arena,
                    const unsigned char* examples) {
  if constexpr (SUMS_OF(Kernel) > 0) {
    __shared__ float parts[2 * TENSOR_GROUP];
    sum_in_group(Kernel, &call, slices, arena, parts);
  } else {
    run_thread(Kernel, &call, arena, examples);
  }
}

template <int... Kernel>
auto kernel_numbered(int number, std::integer_sequence<int, Kernel...> /*all*/) {
  return std::array{run<Kernel>...}[number];
}

}  // namespace

void launch_tensor_call(cudaStream_t stream, const TensorCall& call, float* arena,
                        const unsigned char* examples) {
  const auto kernel = kernel_numbered(call.kind, std::make_integer_sequence<int, TENSOR_KERNELS>());
  kernel<<<groups_for_call(call), TENSOR_GROUP, 0, stream>>>(call, slices_for(call), arena,
                                                             examples);
}

}  // namespace viaduct
