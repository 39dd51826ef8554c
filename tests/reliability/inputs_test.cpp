// Distributions, sequences and correlation.
#include <catch2/catch.hpp>

#include <set>

#include "reliability/dependence.hpp"
#include "reliability/limit_state.hpp"

using namespace viaduct;

namespace {

Distribution around_ten(Distribution::Kind kind, double low = -Distribution::unbounded,
                        double high = Distribution::unbounded) {
  return Distribution::with_moments(kind, 10, 2, low, high);
}

auto to_nine_digits(double value) { return Approx(value).epsilon(1e-9); }

}  // namespace

TEST_CASE("quantiles are SciPy's, also far out in the tails") {
  using enum Distribution::Kind;
  const double z = normal_quantile(0.975);
  CHECK(around_ten(normal).at(z) == to_nine_digits(13.919927969));
  CHECK(around_ten(lognormal).at(z) == to_nine_digits(14.456300159));
  CHECK(around_ten(gumbel).at(z) == to_nine_digits(14.83261004));
  CHECK(around_ten(gumbel).at(8) == to_nine_digits(63.69962349247));
  CHECK(around_ten(weibull).at(z) == to_nine_digits(13.52689395766));
  CHECK(around_ten(weibull).at(-7) == to_nine_digits(0.09594055931363));
  CHECK(around_ten(normal, 9, 14).at(z) == to_nine_digits(13.51378797858));
  CHECK(around_ten(normal, 9, 14).expectation() == to_nine_digits(10.89148755655));
  CHECK(around_ten(normal, 18).at(0) == to_nine_digits(18.3222085572));
  CHECK(Distribution::uniform(2, 6).at(normal_quantile(0.25)) == to_nine_digits(3));
  CHECK(Distribution::triangular(2, 3, 6).at(normal_quantile(0.1)) == to_nine_digits(2.632455532));
  CHECK(Distribution::triangular(2, 3, 6).at(z) == to_nine_digits(5.452277442495));
}

TEST_CASE("a distribution with no spread gives its one value") {
  CHECK(Distribution::with_moments(Distribution::Kind::weibull, 10, 0).at(2) == 10);
  CHECK(Distribution::with_moments(Distribution::Kind::normal, 10, 0, 5, 15).at(2) == 10);
  CHECK(Distribution::triangular(3, 3, 3).at(2) == 3);
}

TEST_CASE("each round of a Latin hypercube has one sample in each part") {
  const int size = GENERATE(1, 2, 7, 100, 1000);
  for (const int first : {0, size}) {
    std::set<int> parts;
    for (int i = first; i < first + size; ++i)
      parts.insert(static_cast<int>(size * latin_draw(5, i, 3, size)));
    CHECK(std::ssize(parts) == size);
  }
}

TEST_CASE("each scramble of Sobol's sequence has one point in each box, whatever its shape") {
  const int across = GENERATE(1, 4, 16, 256);
  for (const int scramble : {0, 9}) {
    std::set<std::pair<int, int>> boxes;
    std::set<int> far_parts;
    for (int i = scramble; i < 256 * scrambles; i += scrambles) {
      boxes.emplace(across * sobol_draw(1, i, 0), 256.0 / across * sobol_draw(1, i, 1));
      far_parts.insert(static_cast<int>(256 * sobol_draw(1, i, max_sobol_dimensions - 1)));
    }
    CHECK(boxes.size() == 256);
    CHECK(far_parts.size() == 256);
  }
}

TEST_CASE("the correlation of normals gives that of the values by the closed forms") {
  const auto wide = Distribution::with_moments(Distribution::Kind::lognormal, 1, 0.8);
  const auto flat = Distribution::uniform(0, 1);
  const double rho = GENERATE(-0.5, 0.3, 0.9);
  CHECK(normal_correlation(wide, wide, rho) == Approx(std::log1p(0.64 * rho) / std::log1p(0.64)));
  CHECK(normal_correlation(flat, flat, rho) == Approx(2 * std::sin(std::numbers::pi * rho / 6)));
}

TEST_CASE("correlated normals have the covariance asked for, and a contradiction has none") {
  const std::vector<Correlation> pairs{{3, 0, 0.6}, {3, 1, -0.5}};
  const Dependence dependence = Dependence::of(pairs).value();
  std::array<Normals, 4> covariance;
  covariance.fill(Normals(4));
  for (std::size_t i = 0; i < 4; ++i) {
    Normals column = axis_of(4, i);
    dependence.apply(column);
    for (std::size_t j = 0; j < 4; ++j)
      covariance.at(j) = shifted(covariance.at(j), column[j], column);
  }
  CHECK_THAT(covariance[3], Catch::Approx(Normals{0.6, -0.5, 0, 1}));
  CHECK_THAT(covariance[0], Catch::Approx(Normals{1, 0, 0, 0.6}));
  CHECK(dependence.groups(4) == std::vector<std::vector<std::size_t>>{{0, 1, 3}, {2}});
  CHECK_FALSE(Dependence::of(std::vector<Correlation>{{0, 1, 0.9}, {1, 2, 0.9}}));
}
