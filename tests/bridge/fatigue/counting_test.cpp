// Rainflow counting, turning points and S-N curves.
#include <catch2/catch.hpp>

#include <algorithm>
#include <cmath>
#include <random>

#include "bridge/fatigue/rainflow.hpp"
#include "bridge/model/sn_curve.hpp"
#include "compute/lane_history.hpp"

namespace viaduct::bridge {
namespace {

std::vector<float> ranges_above(float gate, std::span<const float> history) {
  std::vector<float> ranges = rainflow_ranges(history);
  std::erase_if(ranges, [=](float range) { return range <= gate; });
  std::ranges::sort(ranges);
  return ranges;
}

}  // namespace

TEST_CASE("rainflow closes the cycles of the example in ASTM E1049") {
  const std::vector<float> history{-2, 1, -3, 5, -1, 3, -4, 4, -2};
  CHECK(ranges_above(0, history) == std::vector<float>{3, 4, 7, 9});
}

TEST_CASE("the turning points of each lane keep every cycle that is above its gate") {
  std::mt19937 random(GENERATE(1, 2, 3));
  std::normal_distribution<float> noise;
  std::vector<SpeedLanes> rows(500);
  SpeedLanes gates{};
  for (std::size_t lane = 0; lane < speed_lanes; ++lane) {
    gates[lane] = 0.3F * static_cast<float>(lane);
    for (std::size_t row = 1; row + 1 < rows.size(); ++row)
      rows[row][lane] = 0.9F * rows[row - 1][lane] + noise(random);
  }
  TurningPoints points;
  host_turning_points(rows, gates, points);
  for (std::size_t lane = 0; lane < speed_lanes; ++lane) {
    std::vector<float> whole(rows.size());
    std::ranges::transform(rows, whole.begin(), [=](const SpeedLanes& row) { return row[lane]; });
    CHECK(ranges_above(gates[lane], points[lane]) == ranges_above(gates[lane], whole));
  }
}

TEST_CASE("the S-N curves pass through the codes' points") {
  const SnCurve steel = shape_of(CurveFamily::steel).curve(71);
  CHECK(1 / steel.damage(71) == Approx(2e6));
  CHECK(1 / steel.damage(710) == Approx(2e3));
  CHECK(steel.range_at(5e6) == Approx(0.737 * 71).epsilon(1e-3));
  CHECK(steel.cut_off() == Approx(0.549 * 0.737 * 71).epsilon(1e-3));
  CHECK(steel.damage(28.7) == 0);
  const SnCurve bars = shape_of(CurveFamily::straight_bars).curve(162.5);
  CHECK(1 / bars.damage(325) == Approx(1e6 / 32));
  CHECK(1 / bars.damage(16.25) == Approx(1e15));
}

}  // namespace viaduct::bridge
