// A network's own kernels on the host.
#include "compute/modules/host_tensors.hpp"

#include <omp.h>

#include <algorithm>
#include <cmath>

#include "base/clones.hpp"
#include "compute/subnormals.hpp"

#if defined(__x86_64__) && __GLIBC_PREREQ(2, 35)
// glibc has these for vectors, but says so only to those who give up NaNs with -ffast-math.
// NOLINTBEGIN(readability-redundant-declaration)
extern "C" {
#pragma omp declare simd notinbranch
float expf(float) noexcept;
#pragma omp declare simd notinbranch
float expm1f(float) noexcept;
#pragma omp declare simd notinbranch
float tanhf(float) noexcept;
}
// NOLINTEND(readability-redundant-declaration)
#endif

namespace viaduct {
namespace {

#define ROUTINE [[gnu::always_inline]] inline
#define GLOBAL
#define RESTRICT __restrict__
#define LANES int lanes
#define THESE_LANES lanes
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define EACH(c) _Pragma("omp simd") for (int c = 0; c < lanes; ++c)
#define SUMS float* RESTRICT
#define SUM(name) (name)[c]
#include "compute/tensor_kernels.inc"

// The call is a copy, which no store to the arena can be feared to change.
FOR_EACH_PROCESSOR void run_rows(const TensorCall call, int first, int end, float* arena,
                                 const unsigned char* examples) {
  const long sums = static_cast<long>(SUMS_OF(call.kind)) * call.lanes;
  for (int row = first; row < end; ++row) {
    if (sums == 0) {
      run_row(call.lanes, call.kind, &call, row, arena, examples);
    } else {
      float* own = arena + call.at[0] + row * sums;
      std::fill_n(own, sums, 0);
      add_to_sums(call.lanes, call.kind, &call, row, 0, 1, arena, own, own + call.lanes);
    }
  }
}

}  // namespace

void run_on_cores(const TensorCall& call, float* arena, const unsigned char* examples) {
  constexpr long worth_sharing = 1 << 14;
  const long entries =
      std::max<long>(call.rows, call.count) * std::max(call.lanes, call.from.channels);
#pragma omp parallel if (call.rows > 1 && entries >= worth_sharing)
  {
    const NoSubnormals rounded;  // an optimiser's moments die away
    const auto edge = [&](long thread) {
      return static_cast<int>(call.rows * thread / omp_get_num_threads());
    };
    run_rows(call, edge(omp_get_thread_num()), edge(omp_get_thread_num() + 1), arena, examples);
  }
}

}  // namespace viaduct
