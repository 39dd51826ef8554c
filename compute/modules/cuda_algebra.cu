// Our own CUDA kernels of dense algebra.
#include "compute/filter.hpp"
#include "compute/modules/cuda_algebra.hpp"
#include "compute/modules/gpu_groups.hpp"

namespace viaduct {
namespace {

#define GENERIC template <class Number>
#define PLAN EntryPlan<Number>
#define KERNEL __global__ void
#define GLOBAL
#define SHARED __shared__
#define BARRIER __syncthreads()
#define GROUP static_cast<long>(blockIdx.x)
#define THREAD static_cast<int>(threadIdx.x)
#include "compute/modules/gpu_algebra.inc"
#include "compute/modules/gpu_filter.inc"
#include "compute/modules/gpu_haar.inc"

}  // namespace

void launch_assign(cudaStream_t stream, const View& result, const Expression& expression) {
  with_number(result.precision, [&]<class Number>() {
    const auto in = expression.memories<const Number*>();
    assign_kernel<<<groups_for_runs(result), GROUP_SIZE, 0, stream>>>(
        expression.plan<Number>(result), in[0], in[1], in[2], in[3],
        static_cast<Number*>(result.memory));
  });
}

void launch_sums(cudaStream_t stream, const Expression& expression, void* parts) {
  const View& shape = expression.terms.front().matrix;
  with_number(shape.precision, [&]<class Number>() {
    const auto in = expression.memories<const Number*>();
    sum_kernel<<<groups_for_runs(shape), GROUP_SIZE, 0, stream>>>(
        expression.plan<Number>(shape), in[0], in[1], in[2], in[3], static_cast<Number*>(parts));
  });
}

void launch_moves(cudaStream_t stream, const View& a, const int* rows, int first, int count) {
  with_number(a.precision, [&]<class Number>() {
    move_kernel<<<a.columns, GROUP_SIZE, 0, stream>>>(a.first<Number>(), Steps{0, 1, a.across},
                                                      rows, first, count);
  });
}

void launch_take(cudaStream_t stream, const View& from, const int* columns, const View& to) {
  with_number(to.precision, [&]<class Number>() {
    take_kernel<<<groups_for_runs(to), GROUP_SIZE, 0, stream>>>(
        from.first<Number>(), Steps{0, 1, from.across}, columns, to.rows, to.first<Number>(),
        Steps{0, 1, to.across});
  });
}

void launch_haar(cudaStream_t stream, HaarSteps steps, const View& signal,
                 const View& coefficients) {
  with_number(signal.precision, [&]<class Number>() {
    const auto launch = [&](auto kernel) {
      kernel<<<groups_for_haar(signal), GROUP_SIZE, 0, stream>>>(
          signal.entries(), steps.levels, steps.has_details, static_cast<Number>(HaarSteps::scale),
          signal.first<Number>(), coefficients.first<Number>());
    };
    steps.inverse ? launch(merge_kernel<Number>) : launch(split_kernel<Number>);
  });
}

void launch_filter(cudaStream_t stream, const View& weights, const View& in, const View& out) {
  with_number(out.precision, [&]<class Number>() {
    filter_kernel<<<groups_for_threads(out.entries() / 2), GROUP_SIZE, 0, stream>>>(
        filter_plan(in, out), weights.first<Number>(), static_cast<const Number*>(in.memory),
        static_cast<Number*>(out.memory));
  });
}

void launch_moduli(cudaStream_t stream, const View& parts, const View& largest) {
  with_number(parts.precision, [&]<class Number>() {
    moduli_kernel<<<groups_for_threads(largest.rows), GROUP_SIZE, 0, stream>>>(
        largest.rows, parts.entries() / 2 / largest.rows, parts.first<Number>(),
        static_cast<Number*>(largest.memory), largest.offset);
  });
}

void launch_product(cudaStream_t stream, ProductKernel kernel, const View& a, const View& b,
                    const View& c) {
  with_number(c.precision, [&]<class Number>() {
    const auto chosen =
        kernel == ProductKernel::naive ? naive_kernel<Number> : tiled_kernel<Number>;
    chosen<<<groups_for_product(kernel, c), GROUP_SIZE, 0, stream>>>(
        c.rows, c.columns, a.columns, a.first<Number>(), b.first<Number>(), c.first<Number>());
  });
}

}  // namespace viaduct
