// Polynomials of a matrix in few products. Coefficients run from the constant up.
#pragma once

#include <span>
#include <vector>

#include "algebra/distributed.hpp"

namespace viaduct {

/// x, x², x³ and so on.
using Powers = std::span<const Distributed* const>;

/// From the powers that are at hand, by Paterson and Stockmeyer's method.
Distributed evaluate(std::span<const double> coefficients, Powers powers);
/// Makes as many powers as leave the fewest products.
Distributed polynomial(std::span<const double> coefficients, const Distributed& x);

/// Taylor's polynomial of degree 18 for exp(x) - I, in two products, from x, x², x³ and x⁶.
Distributed taylor_18(Powers powers);

std::vector<const Distributed*> addresses_of(std::span<const Distributed> matrices);

}  // namespace viaduct
