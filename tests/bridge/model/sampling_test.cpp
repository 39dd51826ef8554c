// Random draws.
#include <catch2/catch.hpp>

#include <cmath>

#include "bridge/decks/samples.hpp"
#include "tests/support/studies.hpp"

using namespace viaduct;
using namespace viaduct::bridge;
using Kind = Distribution::Kind;

TEST_CASE("draws come from Philox 4x32-10, so a seed means the same in every release") {
  // The generator's published answer for a zero key and counter starts 6627e8d5 e169c58d.
  CHECK(uniform_draw(0, 0, 0) == (0x6627e8d5e169cp0 + 0.5) * 0x1p-52);
}

TEST_CASE("samples have the mean and spread asked for, and properties are independent") {
  constexpr int samples = 40'000;
  Study study = random_study(samples);
  const Kind kind = GENERATE(Kind::normal, Kind::lognormal, Kind::gumbel);
  study.variables = {{Property::mass, {{kind, 100, 10}}}, {Property::stiffness, {{kind, 100, 10}}}};
  double sum = 0;
  double squares = 0;
  double products = 0;
  for (int i = 0; i < samples; ++i) {
    const Properties drawn = draw_sample(study, i, {});
    const double x = (*drawn[Property::mass] - 100) / 10;
    sum += x;
    squares += x * x;
    products += x * (*drawn[Property::stiffness] - 100) / 10;
  }
  const double four_errors = 4 / std::sqrt(samples);
  CHECK(sum / samples == Approx(0).margin(four_errors));
  CHECK(squares / samples == Approx(1).margin(2.1 * four_errors));  // Gumbel's kurtosis is 5.4
  CHECK(products / samples == Approx(0).margin(four_errors));
}

TEST_CASE("a property's draws change with the seed, and not with the other properties") {
  Study study = random_study(10);
  const double damping = *draw_sample(study, 5, {})[Property::damping];
  study.variables.erase(study.variables.begin());
  CHECK(*draw_sample(study, 5, {})[Property::damping] == damping);
  study.seed = 2;
  CHECK(*draw_sample(study, 5, {})[Property::damping] != damping);
}
