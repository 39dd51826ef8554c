// Distributed matrices on real processes, against whole ones on the host.
#include <catch2/catch.hpp>

#include <numeric>
#include <random>

#include "algebra/functions.hpp"
#include "algebra/polynomial.hpp"
#include "algebra/solvers.hpp"
#include "base/environment.hpp"
#include "tests/support/grids.hpp"

using namespace viaduct;

namespace {

Whole identity_matrix(std::int64_t order) {
  Whole a{order, order};
  for (std::int64_t i = 0; i < order; ++i) a(i, i) = 1;
  return a;
}

Whole mapped(Whole a, const std::function<double(std::int64_t, std::int64_t, double)>& entry) {
  for (std::int64_t j = 0; j < a.columns; ++j) {
    for (std::int64_t i = 0; i < a.rows; ++i) a(i, j) = entry(i, j, a(i, j));
  }
  return a;
}

/// Q diag(f(values)) Q, where Q is the reflection in a fixed vector.
Whole with_eigenvalues(const std::vector<double>& values, double (*f)(double)) {
  const std::int64_t order = std::ssize(values);
  const Whole v = drawn_matrix(order, 1, 9);
  const double length = (turned(v) * v)(0, 0);
  const Whole q = mapped(
      v * turned(v), [&](auto i, auto j, double x) { return (i == j ? 1 : 0) - 2 * x / length; });
  return mapped(q, [&](auto, auto j, double x) { return x * f(values[j]); }) * q;
}

}  // namespace

TEST_CASE("a product of any shape is BLAS's, on any grid and by any transport", "[team]") {
  const Transport shortest = GENERATE(Transport::mpi, Transport::peer, Transport::nccl);
  on_each_grid(
      [&](ServerGrid& grid, Precision precision) {
        std::mt19937 random(grid.team->size());
        for (unsigned trial = 0; trial < 12; ++trial) {
          const auto side = [&] {
            return static_cast<int>(random() % 4 == 0 ? 1 : 1 + random() % 60);
          };
          const auto [m, n, k] = std::array{side(), side(), side()};
          CAPTURE(m, n, k, shortest);
          const Whole a = drawn_matrix(m, k, trial);
          const Whole b = drawn_matrix(k, n, trial + 100);
          Distributed c = scattered(grid, a, precision) * scattered(grid, b, precision);
          const double rounding = 2 * k * epsilon_of(precision);
          CHECK(distance(gathered(c), a * b) <= rounding);
          multiply(-3, scattered(grid, a, precision), scattered(grid, b, precision), 4, c);
          CHECK(distance(gathered(c), a * b) <= 8 * rounding);
        }
        CHECK(grid.along_column.transport() <= shortest);
        if (const auto expected = environment("EXPECTED_TRANSPORT");
            expected && shortest == Transport::nccl && grid.team->size() > 1)
          CHECK(transport_names.at(static_cast<int>(grid.along_column.transport())) == *expected);
      },
      shortest);
}

TEST_CASE("sums, transposes, norms and dot products are those of the whole", "[team]") {
  on_each_grid([](ServerGrid& grid, Precision precision) {
    for (const auto& [rows, columns] : {std::pair(1, 1), {1, 30}, {44, 1}, {23, 38}, {45, 20}}) {
      CAPTURE(rows, columns);
      const Whole a = drawn_matrix(rows, columns, 1);
      const Whole b = drawn_matrix(rows, columns, 2);
      const Distributed left = scattered(grid, a, precision);
      const Distributed right = scattered(grid, b, precision);
      CHECK(distance(gathered(transposed(left)), turned(a)) == 0);

      Distributed sum = left.like();
      assign(sum, {{2, &left}, {-1, &right}, {1, &left}, {3, &right}, {-4, &left}, {1, &right}},
             0.5);
      const Whole expected =
          mapped(a, [&](auto i, auto j, double x) { return 3 * b(i, j) - x + (i == j ? 0.5 : 0); });
      CHECK(distance(gathered(sum), expected) <= 16 * epsilon_of(precision));

      const Whole products = mapped(a, [&](auto i, auto j, double x) { return x * b(i, j); });
      CHECK(distance(gathered(entrywise_product(left, right)), products) <= epsilon_of(precision));

      const Whole sizes = mapped(a, [](auto, auto, double x) { return std::abs(x); });
      const Whole by_column = Whole{1, rows, std::vector(rows, 1.0)} * sizes;
      CHECK(norm1(left) ==
            Approx(std::ranges::max(by_column.entries)).epsilon(16 * epsilon_of(precision)));
      const double inner =
          std::inner_product(a.entries.begin(), a.entries.end(), b.entries.begin(), 0.0);
      CHECK(std::abs(dot(left, right) - inner) <= rows * columns * epsilon_of(precision));
    }
  });
}

TEST_CASE("each solver leaves a residual of the size of the rounding", "[team]") {
  on_each_grid([](ServerGrid& grid, Precision precision) {
    for (const int order : {1, 7, 33}) {
      const Whole any = drawn_matrix(order, order, 3);
      const auto lower = mapped(any, [](auto i, auto j, double x) {
        return i < j ? 0 : i == j ? 4 + x : x;
      });
      const auto symmetric = mapped(any, [&](auto i, auto j, double x) { return x + any(j, i); });
      const auto definite =
          mapped(symmetric, [&](auto i, auto j, double x) { return i == j ? x + order + 2 : x; });
      for (const auto& [form, a] : {std::pair(Form::general, any),
                                    {Form::symmetric, symmetric},
                                    {Form::symmetric, definite},
                                    {Form::lower, lower},
                                    {Form::upper, turned(lower)}}) {
        CAPTURE(order, form);
        // A triangular solver must not look at the other triangle.
        const bool is_triangular = form == Form::lower || form == Form::upper;
        const Distributed given = scattered(
            grid, mapped(a, [&](auto, auto, double x) { return x == 0 && is_triangular ? 99 : x; }),
            precision);
        const Whole b = drawn_matrix(order, 17, 4);
        const Distributed x = solve(given, scattered(grid, b, precision), form);
        const Distributed inverted = inverse(given, form);
        // Even of order 1, Cholesky's root and two reciprocals round six times.
        const double rounding = 4 * epsilon_of(precision) * norm1(scattered(grid, a, precision));
        CHECK(distance(a * gathered(x), b) <= rounding * norm1(x));
        CHECK(distance(a * gathered(inverted), identity_matrix(order)) <=
              rounding * norm1(inverted));
      }
    }
  });
}

TEST_CASE("the factors of LU multiply to the matrix with its rows exchanged", "[team]") {
  on_each_grid([](ServerGrid& grid, Precision precision) {
    constexpr int order = 30;
    Whole a = drawn_matrix(order, order, 5);
    const auto [factors, pivots] = lu(scattered(grid, a, precision));
    const Whole packed = gathered(factors);
    const Whole lower = mapped(packed, [](auto i, auto j, double x) {
      return i < j ? 0 : i == j ? 1 : x;
    });
    const Whole upper = mapped(packed, [](auto i, auto j, double x) { return i > j ? 0 : x; });
    for (int i = 0; i < order; ++i) {
      for (int j = 0; j < order; ++j) std::swap(a(i, j), a(pivots[i], j));
    }
    CHECK(distance(lower * upper, a) <= order * epsilon_of(precision));
    CHECK(distance(lower, Whole{order, order}) == 1);  // which the pivoting is for
  });
}

TEST_CASE("all servers refuse a matrix together, and go on", "[team]") {
  using Catch::Matchers::Contains;
  on_each_grid([](ServerGrid& grid, Precision precision) {
    const auto on_grid = [&](const Whole& a) { return scattered(grid, a, precision); };
    Whole a = drawn_matrix(20, 20, 6);
    CHECK_THROWS_WITH(inverse(on_grid(a), Form::symmetric), Contains("not symmetric"));
    CHECK_THROWS_WITH(inverse(on_grid(Whole{20, 20}), Form::lower), Contains("singular"));
    for (int i = 0; i < 20; ++i) a(i, 19) = a(i, 3) - a(i, 11);
    CHECK_THROWS_WITH(inverse(on_grid(a), Form::general), Contains("singular"));
    a(19, 18) = NAN;
    CHECK_THROWS_WITH(lu(on_grid(a)), Contains("NaN"));
    CHECK_THROWS_WITH(function_of(on_grid(a), Function::cos, Expansion::taylor), Contains("NaN"));
    CHECK_THROWS_AS(Distributed(grid, {1 << 24, 1 << 24, precision}), OutOfMemory);
    CHECK(norm1(on_grid(identity_matrix(20))) == 1);
  });
}

TEST_CASE("each function of a matrix is that of its eigenvalues, by each series", "[team]") {
  constexpr std::array<double (*)(double), 5> scalars{std::exp, std::cos, std::sin, std::cosh,
                                                      std::sinh};
  on_each_grid([&](ServerGrid& grid, Precision precision) {
    for (int trial = 0; trial < 15; ++trial) {
      const auto function = static_cast<Function>(trial % 5);
      const auto series = static_cast<Expansion>(trial % 3);
      const double radius = std::array{0.01, 1.0, 6.0, 40.0}[(trial + grid.team->size()) % 4];
      std::vector<double> values = drawn_matrix(16, 1, trial).entries;
      for (double& value : values) value *= radius;
      CAPTURE(function, series, radius);
      const Whole a = with_eigenvalues(values, [](double x) { return x; });
      const Whole expected = with_eigenvalues(values, scalars[trial % 5]);
      const Whole found =
          gathered(function_of(scattered(grid, a, precision), function, series).matrix);
      // The radius is the condition number.
      CHECK(distance(found, expected) <=
            16 * (1 + radius) * epsilon_of(precision) * distance(expected, Whole{16, 16}));
    }
  });
}

TEST_CASE("a polynomial is Horner's, in fewer products", "[team]") {
  on_each_grid([](ServerGrid& grid, Precision precision) {
    const Whole x =
        mapped(drawn_matrix(15, 15, 7), [](auto, auto, double entry) { return entry / 4; });
    for (const auto& [degree, products] :
         {std::pair(0, 0), {1, 0}, {2, 1}, {5, 3}, {16, 6}, {30, 9}}) {
      const std::vector<double> coefficients = drawn_matrix(degree + 1, 1, 8).entries;
      Whole expected{15, 15};
      for (int k = degree; k >= 0; --k)
        expected = mapped(expected * x, [&](auto i, auto j, double sum) {
          return i == j ? sum + coefficients[k] : sum;
        });
      const std::int64_t before = grid.products;
      CHECK(distance(gathered(polynomial(coefficients, scattered(grid, x, precision))), expected) <=
            16 * epsilon_of(precision));
      CHECK(grid.products - before == products);
    }
  });
}
