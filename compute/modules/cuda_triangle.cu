// Substitution in a small triangle. In double precision, cuBLAS spends nearly half of its time for
// a large triangle on the small ones along its diagonal.
#include "compute/modules/cuda_algebra.hpp"

namespace viaduct {
namespace {

constexpr int warp = 32, warps = 8, columns_of_warp = 4;
constexpr int rows_of_lane = small_triangle_order / warp;

// Forward substitution. A warp holds a few columns of b in its registers, with row i in lane
// i % 32. Each solved row goes to all lanes, which take its multiples from the rows below.
template <class Number>
__global__ void substitute_kernel(int order, const Number* a, Steps a_steps, bool has_unit_diagonal,
                                  long columns, Number* b, Steps b_steps) {
  __shared__ Number below[small_triangle_order][small_triangle_order];  // by columns
  __shared__ Number reciprocals[small_triangle_order];
  for (int at = threadIdx.x; at < order * small_triangle_order; at += blockDim.x) {
    const int i = at % small_triangle_order;
    const int k = at / small_triangle_order;
    below[k][i] = i > k && i < order ? a[place(a_steps, i, k)] : 0;
  }
  if (const int k = threadIdx.x; k < order)
    reciprocals[k] = has_unit_diagonal ? 1 : 1 / a[place(a_steps, k, k)];

  const int lane = threadIdx.x % warp;
  const long first = (static_cast<long>(blockIdx.x) * warps + threadIdx.x / warp) * columns_of_warp;
  const auto for_own_entries = [&](auto take) {
#pragma unroll
    for (int r = 0; r < rows_of_lane; ++r) {
#pragma unroll
      for (int j = 0; j < columns_of_warp; ++j) {
        if (r * warp + lane < order && first + j < columns)
          take(r, j, b[place(b_steps, r * warp + lane, first + j)]);
      }
    }
  };
  Number x[rows_of_lane][columns_of_warp] = {};
  for_own_entries([&](int r, int j, Number& entry) { x[r][j] = entry; });
  __syncthreads();

#pragma unroll
  for (int r = 0; r < rows_of_lane; ++r) {
    for (int holder = 0; holder < min(warp, order - r * warp); ++holder) {
      const int k = r * warp + holder;
#pragma unroll
      for (int j = 0; j < columns_of_warp; ++j) {
        const Number solved = __shfl_sync(~0U, x[r][j], holder) * reciprocals[k];
        if (lane == holder) x[r][j] = solved;
#pragma unroll
        for (int s = r; s < rows_of_lane; ++s) {
          if (s > r || lane > holder) x[s][j] = fma(-below[k][s * warp + lane], solved, x[s][j]);
        }
      }
    }
  }
  for_own_entries([&](int r, int j, Number& entry) { entry = x[r][j]; });
}

}  // namespace

void launch_substitution(cudaStream_t stream, Triangle triangle, const View& a, const View& b) {
  // An upper triangle is a lower one that is read from its last row and column.
  const long last = triangle == Triangle::upper ? a.rows - 1 : 0;
  const long sign = triangle == Triangle::upper ? -1 : 1;
  const Steps a_steps{last * (a.down + a.across), sign * a.down, sign * a.across};
  const Steps b_steps{last, sign, b.across};
  const auto groups = Tiling{b.whole(), b.rows, warps * columns_of_warp}.count();
  with_number(b.precision, [&]<class Number>() {
    substitute_kernel<<<groups, warps * warp, 0, stream>>>(a.rows, a.first<Number>(), a_steps,
                                                           triangle == Triangle::unit_lower,
                                                           b.columns, b.first<Number>(), b_steps);
  });
}

}  // namespace viaduct
