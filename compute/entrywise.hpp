// A formula of up to four matrices of one shape, as every device takes it.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "compute/view.hpp"

namespace viaduct {

#pragma push_macro("ROUTINE")
#pragma push_macro("GLOBAL")
#undef ROUTINE
#undef GLOBAL
#ifdef __CUDACC__
#define ROUTINE __device__ __forceinline__
#else
#define ROUTINE __attribute__((always_inline)) inline
#endif
#define GLOBAL
#define GENERIC template <class Number>
#define PLAN EntryPlan<Number>
#include "compute/entrywise_kernel.inc"
#undef GENERIC
#undef PLAN
#pragma pop_macro("GLOBAL")
#pragma pop_macro("ROUTINE")

/// One operand of an entrywise formula: a matrix and its factor.
struct Term {
  View matrix;
  double factor = 1;
};

/// An entrywise formula with its operands: up to four matrices and a constant.
struct Expression {
  static constexpr std::size_t max_terms = 4;

  Formula formula = LINEAR;
  std::vector<Term> terms;
  double constant = 0;

  /// The result gives the shape.
  template <class Number>
  [[nodiscard]] EntryPlan<Number> plan(const View& result) const {
    const auto steps = [](const View& view) { return Steps{view.offset, view.down, view.across}; };
    EntryPlan<Number> made{result.rows, result.columns, formula, std::ssize(terms), {}, {}};
    for (std::size_t i = 0; i < terms.size(); ++i) {
      made.steps[i] = steps(terms[i].matrix);
      made.factors[i] = static_cast<Number>(terms[i].factor);
    }
    made.steps[max_terms] = steps(result);
    made.factors[max_terms] = static_cast<Number>(constant);
    return made;
  }

  /// Null where there is no term.
  template <class Pointer>
  [[nodiscard]] std::array<Pointer, max_terms> memories() const {
    std::array<Pointer, max_terms> all{};
    for (std::size_t i = 0; i < terms.size(); ++i)
      all.at(i) = static_cast<Pointer>(terms[i].matrix.memory);
    return all;
  }
};

/// A device sums each column in so many parts.
template <class Number>
std::vector<double> sums_by_column(const std::vector<Number>& parts, std::size_t columns) {
  std::vector<double> sums(columns);
  const std::size_t each = parts.size() / columns;
  for (std::size_t i = 0; i < parts.size(); ++i) sums[i / each] += parts[i];
  return sums;
}

/// The first for float and the second for double, of a library's two routines.
template <class Number>
constexpr auto for_number(auto of_floats, auto of_doubles) {
  if constexpr (sizeof(Number) == sizeof(float)) {
    return of_floats;
  } else {
    return of_doubles;
  }
}

}  // namespace viaduct
