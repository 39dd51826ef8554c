// A network's own kernels on an NVIDIA GPU.
#pragma once

#include <cuda_runtime.h>

#include "compute/tensor_device.hpp"

namespace viaduct {

/// A call has fewer than 2^31 entries.
void launch_tensor_call(cudaStream_t stream, const TensorCall& call, float* arena,
                        const unsigned char* examples);

/// In floats, at `room` in the arena.
constexpr Place convolution_room = 9 << 18;
void launch_convolution(cudaStream_t stream, const Convolution& c, float* arena, Place room);

}  // namespace viaduct
