// The polynomials that stand in for matrix functions, and how far a matrix must be scaled for them.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "algebra/command.hpp"

namespace viaduct {

/// A polynomial p(y) that approximates a matrix function. For exp, y = x. For the others y = x²,
/// and sin and sinh are x p(y).
struct Approximant {
  Function function;
  std::vector<double> coefficients;  ///< from the constant up
  std::vector<double> errors;        ///< by how much each differs from the function's, and beyond
};

Approximant approximant(Function function, Expansion series, int degree);

/// Bounds on the norms of all powers of y, from the norms of a few. For a badly scaled matrix they
/// lie far below the powers of its norm (Al-Mohy and Higham, 2009).
class PowerBounds {
 public:
  void add(int exponent, double norm);

  /// The fewest halvings of x that keep the polynomial's error below the rounding's. None do where
  /// even its constant is too far off.
  [[nodiscard]] std::optional<int> halvings(const Approximant& p, Precision precision) const;
  /// Those that any polynomial of that degree needs, or its terms would cancel each other's digits.
  [[nodiscard]] int min_halvings(Function function, int degree) const;

 private:
  /// Their binary logarithms, by exponent.
  [[nodiscard]] std::vector<double> bounds(std::size_t count) const;

  std::vector<std::pair<int, double>> known_;
};

/// y is x to this power.
constexpr int power_of_x(Function function) { return function == Function::exp ? 1 : 2; }
constexpr bool is_odd(Function function) {
  return function == Function::sin || function == Function::sinh;
}
constexpr bool is_circular(Function function) {
  return function == Function::cos || function == Function::sin;
}

}  // namespace viaduct
