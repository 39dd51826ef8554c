// The polynomials of the matrix functions, on numbers.
#include <catch2/catch.hpp>

#include <cmath>
#include <numbers>

#include "algebra/series.hpp"

using namespace viaduct;

TEST_CASE("the Bernoulli and Hermite series are those of the textbook's polynomials") {
  // (e - 1) (B0 + B1 + B2 / 2), where B1 = x - 1/2 and B2 = x² - x + 1/6.
  const double e = std::numbers::e;
  CHECK_THAT(approximant(Function::exp, Expansion::bernoulli, 2).coefficients,
             Catch::Matchers::Approx(std::vector{(e - 1) * 7 / 12, (e - 1) / 2, (e - 1) / 2})
                 .epsilon(1e-14));
  // exp(-1/λ²) (H0 - H2(λx/2) / (2 λ²)), where H2(z) = 4 z² - 2 and λ² = 8.
  const double factor = std::exp(-1.0 / 8);
  CHECK_THAT(approximant(Function::cos, Expansion::hermite, 1).coefficients,
             Catch::Matchers::Approx(std::vector{factor * 9 / 8, -factor / 2}).epsilon(1e-14));
}

TEST_CASE("a matrix is halved for the norms of its powers, not for its own") {
  const Approximant taylor = approximant(Function::exp, Expansion::taylor, 18);
  const auto halvings = [&](double norm, double norm_of_square) {
    PowerBounds bounds;
    bounds.add(1, norm);
    bounds.add(2, norm_of_square);
    return bounds.halvings(taylor, Precision::float64);
  };
  CHECK(halvings(1.09, 1.09 * 1.09) == 0);  // the published reach of this degree
  CHECK(halvings(1.2, 1.2 * 1.2) == 1);
  CHECK(halvings(1e8, 1e16) == 27);
  CHECK(halvings(1e8, 1) == 2);
  CHECK(halvings(1e8, 0) == 0);
}
