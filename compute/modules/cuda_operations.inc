// What the kernels for crossings ask of CUDA, less their hints for loops over modes.

#define ROUTINE static __device__ __forceinline__
#define GLOBAL
#define LOCAL
#define BARRIER __syncthreads()
#define THREAD static_cast<int>(threadIdx.x)
#define FULLY_UNROLLED _Pragma("unroll")
#define as_float __uint_as_float
#define as_int __float_as_int
#define as_uint __float_as_uint
#define atomic_max atomicMax
#include "compute/modules/gpu_operations.inc"
