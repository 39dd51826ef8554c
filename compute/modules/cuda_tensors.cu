// A network's own kernels on an NVIDIA GPU.
#include <array>
#include <utility>

#include "compute/modules/cuda_tensors.hpp"

namespace viaduct {
namespace {

#define ROUTINE __device__ __forceinline__
#define GLOBAL
#define RESTRICT __restrict__
#include "compute/modules/gpu_tensors.inc"
#include "compute/tensor_kernels.inc"

constexpr unsigned tensor_group = 128;

template <int Kernel>
__global__ void run(const TensorCall call, float* arena, const unsigned char* examples) {
  const unsigned thread = blockIdx.x * tensor_group + threadIdx.x;
  const unsigned row = thread / call.lanes;
  if (row < call.rows)
    run_row(call.lanes, thread % call.lanes, Kernel, &call, row, arena, examples);
}

template <int... Kernel>
auto kernel_numbered(int number, std::integer_sequence<int, Kernel...> /*all*/) {
  return std::array{run<Kernel>...}[number];
}

}  // namespace

void launch_tensor_call(cudaStream_t stream, const TensorCall& call, float* arena,
                        const unsigned char* examples) {
  const unsigned threads = static_cast<unsigned>(call.rows) * call.lanes;
  const auto kernel = kernel_numbered(call.kind, std::make_integer_sequence<int, TENSOR_KERNELS>());
  kernel<<<(threads + tensor_group - 1) / tensor_group, tensor_group, 0, stream>>>(call, arena,
                                                                                   examples);
}

}  // namespace viaduct
