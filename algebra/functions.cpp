// exp, cos, sin, cosh and sinh of a square matrix.
//
// The polynomials and the doublings carry f(x) - I. Beside the 1, the digits of what is small in x
// would be lost, and each doubling would make that worse.
#include "algebra/functions.hpp"

#include <array>
#include <cmath>
#include <optional>

#include "algebra/polynomial.hpp"
#include "algebra/series.hpp"
#include "base/names.hpp"

namespace viaduct {
namespace {

/// A plan to evaluate a polynomial: its degree, and the highest power of y that it takes.
struct Scheme {
  int degree, power;
};

/// Each costs one product more than the one before.
constexpr std::array<Scheme, 10> schemes{
    {{1, 1}, {2, 2}, {4, 2}, {6, 3}, {9, 3}, {12, 4}, {16, 4}, {20, 5}, {25, 5}, {30, 5}}};
constexpr Scheme scheme_18{18, 6};

/// The doubling of cos or cosh alone may gain a factor of 4 in error where 2 is natural.
constexpr int max_lone_doublings = 2;

void halve(Distributed& a, int count) {
  constexpr int max_at_once = 100;  // that a float can hold
  for (; count > 0; count -= max_at_once)
    assign(a, {{std::ldexp(1.0, -std::min(count, max_at_once)), &a}});
}

/// The powers of y that have been made, and what their norms say of the rest.
class PowerTable {
 public:
  explicit PowerTable(Distributed y) { add(1, std::move(y)); }

  void extend_to(int exponent) {
    if (exponent == scheme_18.power) return add(exponent, powers_[2] * powers_[2]);
    while (exponents_.back() < exponent) add(exponents_.back() + 1, powers_.back() * powers_[0]);
  }

  void halve_y(int count) {
    for (std::size_t i = 0; i < powers_.size(); ++i) halve(powers_[i], count * exponents_[i]);
  }

  [[nodiscard]] const PowerBounds& bounds() const { return bounds_; }
  [[nodiscard]] std::vector<const Distributed*> powers() const { return addresses_of(powers_); }

 private:
  void add(int exponent, Distributed power) {
    bounds_.add(exponent, norm1(power));
    exponents_.push_back(exponent);
    powers_.push_back(std::move(power));
  }

  std::vector<Distributed> powers_;
  std::vector<int> exponents_;
  PowerBounds bounds_;
};

/// The degree of the polynomial and the number of halvings that are chosen for a matrix.
struct Choice {
  int degree, halvings;
};

/// The first scheme that needs no more halvings than any would, or else the last. It makes and
/// scales the powers on its way. An odd function's errors are below those of its even partner.
Choice choose(PowerTable& table, Function function, Expansion series, Precision precision) {
  Choice choice{};
  for (Scheme scheme : schemes) {
    if (function == Function::exp && series == Expansion::taylor && scheme.power > 3)
      scheme = scheme_18;
    table.extend_to(scheme.power);
    const PowerBounds& bounds = table.bounds();
    const auto halvings = bounds.halvings(approximant(function, series, scheme.degree), precision);
    if (!halvings) continue;
    choice = {scheme.degree, *halvings};
    if (scheme.degree == scheme_18.degree || *halvings == 0) break;
    if (scheme.power > 3 && *halvings == bounds.min_halvings(function, scheme.degree)) break;
  }
  table.halve_y(power_of_x(function) * choice.halvings);
  return choice;
}

Distributed less_identity(const PowerTable& table, Function function, Expansion series,
                          int degree) {
  if (degree == scheme_18.degree) return taylor_18(table.powers());
  std::vector<double> coefficients = approximant(function, series, degree).coefficients;
  coefficients.front() = 0;  // it is 1 within the rounding
  return evaluate(coefficients, table.powers());
}

// The matrix is d + e, where d is diagonal. An entry of d is 1 only while the matrix's is above
// 1/2: one that decays would lose its digits beside the 1, as one near 1 would without it.
void square_exponential(Distributed& e, std::vector<double> d, int count) {
  std::optional<Distributed> next;
  for (int i = 0; i < count; ++i) {
    std::vector<double> moved = diagonal_of(e);
    for (std::size_t j = 0; j < d.size(); ++j) {
      const double one = d[j] + moved[j] > 0.5 ? 1 : 0;
      moved[j] = std::exchange(d[j], one) - one;
    }
    add_to_diagonal(e, moved);
    if (!next) next = e.like();
    weigh(*next, e, d);
    multiply(1, e, e, 1, *next);
    std::swap(e, *next);
  }
  add_to_diagonal(e, d);
}

// cos 2x = 2 cos² x - 1, and the same for cosh.
void double_even(Distributed& e, int count) {
  if (count == 0) return;
  for (Distributed next = e.like(); count-- > 0; std::swap(e, next)) {
    assign(next, {{4, &e}});
    multiply(2, e, e, 1, next);
  }
}

// With c = I + e: sin 2x = 2 s c and cos 2x = c² - s², or c² + s² for cosh. In two products,
// e² - s² = (e + s)(e - s) and e² + s² = (e + s)² - 2 s e.
void double_both(Distributed& e, Distributed& s, bool circular, int count) {
  if (count == 0) return;
  Distributed sum = e.like();
  Distributed other = e.like();
  for (Distributed mixed = e.like(); count-- > 0;) {
    assign(sum, {{1, &e}, {1, &s}});
    assign(other, {{1, &e}, {circular ? -1.0 : 1.0, &s}});
    multiply(2, s, e, 0, mixed);
    assign(s, {{2, &s}, {1, &mixed}});
    assign(e, {{2, &e}, {circular ? 0.0 : -1.0, &mixed}});
    multiply(1, sum, other, 1, e);
  }
}

FunctionValue exponential(Distributed x, Expansion series, int halved) {
  const Shape shape = x.shape();
  std::optional<PowerTable> table(std::move(x));
  const auto [degree, halvings] = choose(*table, Function::exp, series, shape.precision);
  Distributed e = less_identity(*table, Function::exp, series, degree);
  table.reset();
  square_exponential(e, std::vector(shape.rows, 1.0), halved + halvings);
  return {std::move(e), degree, halved + halvings};
}

FunctionValue even_or_odd(Distributed x, Function function, Expansion series, int halved) {
  const bool circular = is_circular(function);
  const Function even = circular ? Function::cos : Function::cosh;
  const Function odd = circular ? Function::sin : Function::sinh;
  std::optional<PowerTable> table(x * x);
  const auto [degree, halvings] = choose(*table, even, series, x.shape().precision);
  const int doublings = halved + halvings;
  std::optional<Distributed> e;
  std::optional<Distributed> s;
  if (function == even || doublings > 0) e = less_identity(*table, even, series, degree);
  if (function == odd || doublings > max_lone_doublings) {
    halve(x, halvings);
    s = copy_of(x);
    multiply(1, x, less_identity(*table, odd, series, degree), 1, *s);
  }
  table.reset();
  if (e) s ? double_both(*e, *s, circular, doublings) : double_even(*e, doublings);
  if (function == odd) return {std::move(*s), degree, doublings};
  assign(*e, {{1, &*e}}, 1);
  return {std::move(*e), degree, doublings};
}

}  // namespace

FunctionValue function_of(Distributed a, Function function, Expansion series) {
  const double norm = norm1(a);
  if (!std::isfinite(norm)) throw InputError("the matrix holds NaN or infinity");
  const bool doubles = a.shape().precision == Precision::float64;
  const int safe_exponent = doubles ? 100 : 12;  // the tenth power then cannot overflow
  const int halved = norm > 1 ? std::max(0, std::ilogb(norm) + 1 - safe_exponent) : 0;
  halve(a, halved);
  FunctionValue value = function == Function::exp
                            ? exponential(std::move(a), series, halved)
                            : even_or_odd(std::move(a), function, series, halved);
  if (std::isfinite(norm1(value.matrix))) return value;
  throw InputError("{} of this matrix, whose 1-norm is {:.3g}, overflows {} precision",
                   name_of(function, function_names), norm, doubles ? "double" : "single");
}

Distributed doubled(const Distributed& value, Function function, int count) {
  Distributed e = value.like();
  if (function == Function::exp) {
    assign(e, {{1, &value}});
    square_exponential(e, std::vector(e.shape().rows, 0.0), count);
    return e;
  }
  assign(e, {{1, &value}}, -1);
  double_even(e, count);
  assign(e, {{1, &e}}, 1);
  return e;
}

}  // namespace viaduct
