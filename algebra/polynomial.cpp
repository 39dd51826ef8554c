// Polynomials of a matrix in few products.
#include "algebra/polynomial.hpp"

#include <array>
#include <cmath>

namespace viaduct {
namespace {

void combine(Distributed& result, double constant, std::span<const double> factors, Powers powers) {
  std::vector<Scaled> terms;
  terms.reserve(factors.size());
  for (std::size_t i = 0; i < factors.size(); ++i) terms.push_back({factors[i], powers[i]});
  assign(result, terms, constant);
}

}  // namespace

// Horner's rule in the highest power, whose coefficients are polynomials in the lower ones.
Distributed evaluate(std::span<const double> coefficients, Powers powers) {
  const std::size_t q = powers.size();
  std::size_t first = coefficients.size() < 2 ? 0 : (coefficients.size() - 2) / q * q;
  Distributed sum = powers.front()->like();
  combine(sum, coefficients[first], coefficients.subspan(first + 1), powers);
  if (first == 0) return sum;
  for (Distributed next = sum.like(); first > 0; std::swap(sum, next)) {
    first -= q;
    combine(next, coefficients[first], coefficients.subspan(first + 1, q - 1), powers);
    multiply(1, sum, *powers.back(), 1, next);
  }
  return sum;
}

Distributed polynomial(std::span<const double> coefficients, const Distributed& x) {
  // A power that is not needed might overflow.
  while (coefficients.size() > 2 && coefficients.back() == 0)
    coefficients = coefficients.first(coefficients.size() - 1);
  const auto count = static_cast<std::size_t>(std::lround(std::sqrt(coefficients.size() - 1)));
  std::vector<Distributed> higher;
  while (higher.size() + 1 < count) higher.push_back((higher.empty() ? x : higher.back()) * x);
  std::vector<const Distributed*> powers = addresses_of(higher);
  powers.insert(powers.begin(), &x);
  return evaluate(coefficients, powers);
}

// Bader, Blanes and Casas (2019) give T = b2 + (b3 + a9) a9, where a9 = b1 b5 + b4. Here the
// constants of b3 and b4 are multiplied out, since their product is the I that is not wanted.
Distributed taylor_18(Powers powers) {
  using Factors = std::array<double, 4>;
  constexpr Factors b1{-1.00365581030144618291e-1, -8.02924648241156932449e-3,
                       -8.92138498045729985177e-4, 0};
  constexpr Factors b2{3.97849749499645077844e-1, 1.36783778460411720168, 4.98289622525382669416e-1,
                       -6.37898194594723280150e-4};
  constexpr Factors b3{1.68015813878906206114, 5.71779846478865511061e-2,
                       -6.98210122488052056106e-3, 3.34975017086070470649e-5};
  constexpr Factors b4{-6.76404519071381882256e-2, 6.75961301770459654925e-2,
                       2.95552570429315521194e-2, -1.39180257516060693404e-5};
  constexpr Factors b5{0, -9.23364619367118555360e-2, -1.69364939002081722752e-2,
                       -1.40086798182036094347e-5};
  constexpr double b3_constant = -1.09676396052962061844e1;
  constexpr double b4_constant = -9.04316832390810593223e-2;

  Distributed left = powers.front()->like();
  Distributed right = left.like();
  Distributed a9 = left.like();
  combine(left, 0, b1, powers);
  combine(right, 0, b5, powers);
  combine(a9, 0, b4, powers);
  multiply(1, left, right, 1, a9);

  // T - I = b2 + b4_constant b3 + (b3 + a9 + (b3_constant + 2 b4_constant) I) a9
  Factors rest{};
  for (std::size_t i = 0; i < rest.size(); ++i) rest[i] = b2[i] + b4_constant * b3[i];
  combine(right, 0, rest, powers);
  assign(left,
         {{b3[0], powers[0]}, {b3[1], powers[1]}, {b3[2], powers[2]}, {b3[3], powers[3]}, {1, &a9}},
         b3_constant + 2 * b4_constant);
  multiply(1, left, a9, 1, right);
  return right;
}

std::vector<const Distributed*> addresses_of(std::span<const Distributed> matrices) {
  std::vector<const Distributed*> addresses;
  for (const Distributed& matrix : matrices) addresses.push_back(&matrix);
  return addresses;
}

}  // namespace viaduct
