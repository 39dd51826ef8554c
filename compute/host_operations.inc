// The operations of the kernels on Highway's vectors. It is included once for each instruction set.

namespace hn = hwy::HWY_NAMESPACE;

using Vector = hn::ScalableTag<float>;
using Real = hn::Vec<Vector>;

HWY_INLINE Real splat(float x) { return hn::Set(Vector(), x); }
HWY_INLINE Real load(const float* from) { return hn::LoadU(Vector(), from); }
HWY_INLINE void store(Real values, float* to) { hn::StoreU(values, Vector(), to); }
HWY_INLINE Real add_product(Real a, Real b, Real c) { return hn::MulAdd(a, b, c); }
HWY_INLINE Real subtract_product(Real a, Real b, Real c) { return hn::NegMulAdd(a, b, c); }
HWY_INLINE Real magnitude(Real x) { return hn::Abs(x); }
HWY_INLINE Real root(Real x) { return hn::Sqrt(x); }
HWY_INLINE Real larger(Real a, Real b) { return hn::Max(a, b); }
HWY_INLINE Real smaller(Real a, Real b) { return hn::Min(a, b); }
HWY_INLINE bool any_above(Real a, Real b) { return !hn::AllFalse(Vector(), hn::Gt(a, b)); }
HWY_INLINE Real where_above(Real a, Real b, Real yes, Real no) {
  return hn::IfThenElse(hn::Gt(a, b), yes, no);
}

#define ROUTINE static HWY_INLINE
#define APART static HWY_NOINLINE
#define GLOBAL
#define EACH_STEP
#define ROLLED
#define IN_REGISTERS
#define ALIGNED(row) (row)
#define FULLY_UNROLLED _Pragma("GCC unroll 16")
#define UNROLLED _Pragma("GCC unroll 4")
