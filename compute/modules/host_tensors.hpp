// A network's own kernels on the host.
#pragma once

#include "compute/tensor_device.hpp"

namespace viaduct {

/// On OpenMP's threads, which are oneDNN's too, in the widest vectors that this processor has.
void run_on_cores(const TensorCall& call, float* arena, const unsigned char* examples);

}  // namespace viaduct
