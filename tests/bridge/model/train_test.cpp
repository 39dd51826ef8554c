// The built-in trains.
#include <catch2/catch.hpp>

#include <algorithm>
#include <complex>
#include <numeric>

#include "base/numerics.hpp"
#include "bridge/model/train_catalogue.hpp"

using namespace viaduct;
using namespace viaduct::bridge;

TEST_CASE("HSLM-A1 has 50 axles over 397.525 m") {
  const Train train = built_in_trains("HSLM-A1").at(0);
  CHECK(train.loads == std::vector(50, 170e3));
  CHECK(train.length() == Approx(397.525));
  CHECK_THAT(
      std::vector(train.positions.begin(), train.positions.begin() + 9),
      Catch::Matchers::Approx<double>({0, 3, 14, 17, 20.525, 22.525, 35.7625, 37.7625, 53.7625}));
}

TEST_CASE("every built-in train is in order, and the tail of a fast one mirrors its head") {
  for (const std::string_view name : built_in_train_names()) {
    const Train train = built_in_trains(name).back();
    CAPTURE(train.name);
    CHECK(std::ranges::is_sorted(train.positions));
    if (name.starts_with("fatigue")) continue;
    for (std::size_t i = 0, j = train.loads.size() - 1; i < j; ++i, --j) {
      CHECK(train.positions[i] + train.positions[j] == Approx(train.length()).margin(0.011));
      CHECK(train.loads[i] == train.loads[j]);
    }
  }
}

TEST_CASE("AVE has 52 axles over 393.31 m") {
  const Train train = built_in_trains("AVE").at(0);
  CHECK(train.loads.size() == 52);
  CHECK(train.length() == Approx(393.31));
  CHECK(std::reduce(train.loads.begin(), train.loads.end()) == Approx(8429.2e3));
}

TEST_CASE("names match in any letter case, and the family gives all ten") {
  CHECK(built_in_trains("hslm_a").size() == 10);
  CHECK(built_in_trains("Hslm A10").at(0).name == "HSLM-A10");
  CHECK(built_in_trains("HSLM-A11").empty());
}

TEST_CASE("each real train has its published axles, length and weight") {
  const auto [name, axles, length, weight_kn, is_from_memory] =
      GENERATE(table<std::string, std::size_t, double, double, bool>({
          {"ICE2", 56, 350.52, 6936, false},
          {"Talgo350", 40, 356.05, 6800, false},
          {"Thalys_single", 26, 193.14, 4643.4, false},
          {"Thalys_double", 52, 393.31, 9286.8, false},
          {"Shinkansen300", 64, 395, 8627.2, true},
          {"Thalys2", 52, 393.34, 8784, true},
          {"Eurostar", 48, 386.67, 8160, true},
          {"ETR_Y", 48, 295.7, 6296, true},
          {"Virgin", 44, 258.7, 7480, true},
      }));
  const Train train = built_in_trains(name).at(0);
  CHECK(train.loads.size() == axles);
  CHECK(train.length() == Approx(length).margin(0.006));
  CHECK(std::reduce(train.loads.begin(), train.loads.end()) == Approx(1000 * weight_kn));
  CHECK(train.is_from_memory == is_from_memory);
}

TEST_CASE("the reference wagons have the tonnes per metre that their categories are known by") {
  const auto [category, axles, tonnes_per_metre] =
      GENERATE(table<std::string, int, double>({{"a10", 4, 2},
                                                {"A", 4, 5},
                                                {"B2", 4, 6.4},
                                                {"C3", 4, 7.2},
                                                {"D4", 4, 8},
                                                {"E5", 4, 8.8},
                                                {"E6", 6, 10},
                                                {"XLA", 6, 8}}));
  const Train train = built_in_trains("EN15528-" + category).at(0);
  CHECK(axles * train.loads[0] / gravity / 1000 / train.positions[axles] ==
        Approx(tonnes_per_metre).epsilon(2e-3));
}

TEST_CASE("HSLM-A covers a lighter copy of one of its trains, but not a heavier one") {
  Train train = built_in_trains("HSLM-A10").at(0);
  for (double& load : train.loads) load *= 0.9;
  CHECK(coverage_by_hslm_a(train).ratio == Approx(0.9));
  CHECK(coverage_by_hslm_a(train).is_covered());
  for (double& load : train.loads) load *= 1.2;
  CHECK(coverage_by_hslm_a(train).covered_from == 30);
  // The Talgo's single axles are 13.14 m apart, and resonate at that length and at its fractions.
  const Coverage talgo = coverage_by_hslm_a(built_in_trains("Talgo350").at(0));
  CHECK(talgo.wavelength == Approx(13.14 / 3).epsilon(0.02));
  CHECK(talgo.covered_from > 13.14 / 2);
}

TEST_CASE("sleepers and ballast shrink a resonance as their spectra say") {
  const double wavelength = GENERATE(1.5, 2.5, 6.0);
  const Train axle{"axle", {0}, {1}};
  const Train spread = AxleSpread{.sleeper_spacing = 0.6, .ballast_depth = 0.4}.of(axle);
  std::complex<double> sum;
  for (std::size_t i = 0; i < spread.loads.size(); ++i)
    sum += std::polar(spread.loads[i], two_pi * spread.positions[i] / wavelength);
  const double u = two_pi / 2 * (0.25 + 0.4 / 2) / wavelength;
  CHECK(
      std::abs(sum) ==
      Approx(std::pow(std::cos(two_pi / 2 * 0.6 / wavelength), 2) * std::sin(u) / u).epsilon(5e-3));
}
