// High modes die away into subnormal numbers, which x86 handles a hundred times slower.
#pragma once

#if defined(__SSE__)
#include <pmmintrin.h>
#endif

namespace viaduct {

/// A guard that makes this thread take subnormal numbers for zero while it lives.
class NoSubnormals {
#if defined(__SSE__)
 public:
  NoSubnormals() { _mm_setcsr(settings_ | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON); }
  NoSubnormals(const NoSubnormals&) = delete;
  NoSubnormals& operator=(const NoSubnormals&) = delete;
  ~NoSubnormals() { _mm_setcsr(settings_); }

 private:
  unsigned settings_ = _mm_getcsr();
#endif
};

}  // namespace viaduct
