// A route's speed profile, against a train that is driven along it in small steps.
#include "bridge/study/speed_profile.hpp"

#include <catch2/catch.hpp>

#include <algorithm>
#include <cmath>
#include <random>

namespace viaduct::bridge {
namespace {

double seconds_in_steps(const std::vector<Restriction>& bridges, Traction traction) {
  constexpr double step = 2, start = -20'000;
  std::vector<double> speeds(40'000);
  for (std::size_t i = 0; i < speeds.size(); ++i) {
    const double x = start + step * static_cast<double>(i);
    speeds[i] = std::ranges::min(bridges, {}, [=](const Restriction& one) {
                  return std::abs(one.chainage - x);
                }).line_speed;
    for (const Restriction& one : bridges) {
      if (std::abs(one.chainage - x) <= one.length / 2)
        speeds[i] = std::min(speeds[i], one.permitted_speed);
    }
  }
  const auto reached = [](double speed, double rate) {
    return std::sqrt(speed * speed + 2 * rate * step);
  };
  for (std::size_t i = 1; i < speeds.size(); ++i)
    speeds[i] = std::min(speeds[i], reached(speeds[i - 1], traction.accelerating));
  double seconds = 0;
  for (std::size_t i = speeds.size() - 1; i-- > 0;)
    seconds += step / (speeds[i] = std::min(speeds[i], reached(speeds[i + 1], traction.braking)));
  return seconds;
}

}  // namespace

TEST_CASE("a lone restriction costs its braking, its length and its speeding up") {
  const std::array bridges{Restriction{5000, 400, 80, 40}};
  const SpeedProfile profile = speed_profile(bridges, {0.25, 0.5});
  const double exact = 40.0 * 40 / (2 * 80) * (1 / 0.25 + 1 / 0.5) + 400 * (1.0 / 40 - 1.0 / 80);
  CHECK(profile.seconds_lost == Approx(exact));
  REQUIRE(profile.bottlenecks.size() == 1);
  CHECK(profile.bottlenecks.front().seconds_won == Approx(exact));
  CHECK(profile.points.size() == 4);
}

TEST_CASE("curing each bridge of a random route wins what a run in small steps shows") {
  std::mt19937 random(GENERATE(1, 2, 3));
  const auto draw = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  std::vector<Restriction> bridges;
  for (double x = 0; bridges.size() < 10;) {
    const double line_speed = draw(0, 1) < 0.3 ? 55 : 80;
    bridges.push_back(
        {x += draw(50, 5000), draw(200, 500), line_speed, std::min(line_speed, draw(25, 90))});
  }
  const Traction traction;
  const SpeedProfile profile = speed_profile(bridges, traction);
  const double seconds = seconds_in_steps(bridges, traction);
  constexpr double of_the_steps = 0.3;
  std::vector<Restriction> free = bridges;
  for (std::size_t i = 0; i < bridges.size(); ++i) {
    std::vector<Restriction> cured = bridges;
    cured[i].permitted_speed = free[i].permitted_speed = bridges[i].line_speed;
    const auto listed = std::ranges::find(profile.bottlenecks, i, &Bottleneck::bridge);
    CHECK((listed == profile.bottlenecks.end() ? 0 : listed->seconds_won) ==
          Approx(seconds - seconds_in_steps(cured, traction)).margin(of_the_steps));
  }
  CHECK(profile.seconds_lost ==
        Approx(seconds - seconds_in_steps(free, traction)).margin(of_the_steps));
}

}  // namespace viaduct::bridge
