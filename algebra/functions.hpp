// exp, cos, sin, cosh and sinh of a square matrix, by scaling, a polynomial and doubling.
#pragma once

#include "algebra/command.hpp"
#include "algebra/distributed.hpp"

namespace viaduct {

/// A computed f(x), with the polynomial's degree and the number of halvings that it took.
struct FunctionValue {
  Distributed matrix;
  int degree = 0, halvings = 0;
};

/// Uses the argument up. NaN or infinity in it, or a result that overflows, is an InputError.
FunctionValue function_of(Distributed a, Function function, Expansion series);

/// f(2^count x) from f(x), for exp, cos or cosh.
Distributed doubled(const Distributed& value, Function function, int count);

}  // namespace viaduct
