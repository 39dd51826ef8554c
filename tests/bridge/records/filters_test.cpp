// The filters' gains, against their formula.
#include <catch2/catch.hpp>

#include "base/numerics.hpp"
#include "bridge/records/filters.hpp"
#include "bridge/records/peaks.hpp"

using namespace viaduct;
using namespace viaduct::bridge;

namespace {

std::vector<float> unit_sine(double hz, double rate_hz, std::size_t count) {
  std::vector<float> values(count);
  for (std::size_t i = 0; i < count; ++i)
    values[i] = static_cast<float>(std::sin(two_pi * hz * static_cast<double>(i) / rate_hz));
  return values;
}

}  // namespace

TEST_CASE("the low-pass filter has Butterworth's gain squared, and no delay") {
  const double hz = GENERATE(4.0, 24.0, 30.0, 37.5);
  const std::vector<float> sine = unit_sine(hz, 2000, 6000);
  std::vector<float> filtered = sine;
  low_pass(filtered, 2000, 30);
  const double gain = 1 / (1 + std::pow(hz / 30, 16));
  // The bilinear transform warps the frequencies a little.
  for (std::size_t i = 3000; i < 3100; i += 7)
    CHECK(filtered[i] == Approx(gain * sine[i]).margin(1e-3));
}

TEST_CASE("decimating keeps slow vibration, and does not fold fast vibration onto it") {
  const std::vector<float> slow = decimated(unit_sine(7, 1000, 5001), 10);
  const std::vector<float> fast = decimated(unit_sine(93, 1000, 5001), 10);
  const std::vector<float> exact = unit_sine(7, 100, 501);
  REQUIRE(slow.size() == 501);
  for (std::size_t i = 200; i < 220; ++i) {
    CHECK(slow[i] == Approx(exact[i]).margin(1e-4));
    CHECK(fast[i] == Approx(0).margin(1e-4));
  }
}

TEST_CASE("a passage's peak is that of the vibration below the cut-off") {
  Record record{"", 1000, {{"deck", unit_sine(5, 1000, 4000), {}}}, {}, {{{0, 4000}, {}}}};
  const std::vector<float> fast = unit_sine(45, 1000, 4000);
  const std::vector<float> swell = unit_sine(0.125, 1000, 4000);
  for (std::size_t i = 0; i < fast.size(); ++i)
    record.sensors[0].values[i] += 2 * swell[i] * fast[i];
  measure_peaks(record, 30);
  CHECK(record.passages[0].peaks[0] == Approx(1).epsilon(0.005));  // the gain at 45 Hz is 0.0015
  measure_peaks(record, 100);
  CHECK(record.passages[0].peaks[0] == Approx(3).epsilon(0.001));
}
