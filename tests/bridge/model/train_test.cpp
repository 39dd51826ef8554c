// The built-in trains.
#include <catch2/catch.hpp>

#include <algorithm>
#include <numeric>

#include "bridge/model/train.hpp"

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

TEST_CASE("every built-in train is in order, and its tail mirrors its head") {
  for (const std::string_view name : built_in_train_names()) {
    const Train train = built_in_trains(name).back();
    CAPTURE(train.name);
    CHECK(std::ranges::is_sorted(train.positions));
    for (std::size_t i = 0, j = train.loads.size() - 1; i < j; ++i, --j) {
      CHECK(train.positions[i] + train.positions[j] == Approx(train.length()));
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
