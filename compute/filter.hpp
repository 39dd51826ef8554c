// A bank of filters as every device takes it.
#pragma once

#include <cmath>

#include "compute/entrywise.hpp"

namespace viaduct {

#pragma push_macro("ROUTINE")
#pragma push_macro("GLOBAL")
#pragma push_macro("LANES")
#undef ROUTINE
#undef GLOBAL
#undef LANES
#ifdef __CUDACC__
#define ROUTINE __device__ __forceinline__
#else
#define ROUTINE __attribute__((always_inline)) inline
#endif
#define GLOBAL
#define GENERIC template <class Number>
#define IN_LANES template <class Number, int LANES = 1>
#include "compute/filter_kernel.inc"
#undef GENERIC
#undef IN_LANES
#pragma pop_macro("LANES")
#pragma pop_macro("GLOBAL")
#pragma pop_macro("ROUTINE")

inline FilterPlan filter_plan(const View& in, const View& out) {
  return {.rows = out.rows,
          .pairs = out.columns / 2,
          .channels = in.columns,
          .taps = in.rows - out.rows + 1,
          .in = {in.offset, in.down, in.across},
          .out = {out.offset, out.down, out.across}};
}

/// The polyphase form of a packed signal: entry (i, j) is its value i·phases + j.
inline View polyphase(View signal, std::int64_t phases) {
  signal.rows = signal.entries() / phases;
  signal.columns = signal.down = phases;
  signal.across = 1;
  return signal;
}

}  // namespace viaduct
