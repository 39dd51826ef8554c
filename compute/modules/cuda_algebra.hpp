// What the CUDA module's dense algebra is made of.
#pragma once

#include <cublas_v2.h>
#include <cuda_runtime.h>

#include <new>
#include <stdexcept>

#include "compute/stream.hpp"

namespace viaduct {

inline void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::ignore = cudaGetLastError();  // or the next launch would be blamed
  if (status == cudaErrorMemoryAllocation) throw std::bad_alloc();
  throw std::runtime_error(std::string("CUDA: ") + cudaGetErrorString(status));
}

inline void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS)
    throw std::runtime_error(std::string("cuBLAS: ") + cublasGetStatusString(status));
}

std::unique_ptr<Stream> open_cuda_stream(int device);

void launch_assign(cudaStream_t stream, const View& result, const Expression& expression);
/// `parts` has room for a number from each group.
void launch_sums(cudaStream_t stream, const Expression& expression, void* parts);
/// One batch of RowMoves.
void launch_moves(cudaStream_t stream, const View& a, const int* rows, int first, int count);
void launch_take(cudaStream_t stream, const View& from, const int* columns, const View& to);
void launch_haar(cudaStream_t stream, HaarSteps steps, const View& signal,
                 const View& coefficients);
void launch_filter(cudaStream_t stream, const View& weights, const View& in, const View& out);
void launch_moduli(cudaStream_t stream, const View& parts, const View& largest);
void launch_product(cudaStream_t stream, ProductKernel kernel, const View& a, const View& b,
                    const View& c);

constexpr int small_triangle_order = 64;
/// As `Stream::solve`, for a triangle of at most that order.
void launch_substitution(cudaStream_t stream, Triangle triangle, const View& a, const View& b);

// As a Stream has them, by NCCL.
bool has_nccl();
std::string nccl_status();
std::string nccl_ticket();
RingBroadcast join_nccl(const std::string& ticket, int rank, int size, cudaStream_t stream);

}  // namespace viaduct
