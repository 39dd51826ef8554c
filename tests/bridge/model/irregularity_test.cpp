// Track profiles, drawn and measured.
#include <catch2/catch.hpp>

#include <cmath>
#include <complex>
#include <numbers>

#include "bridge/model/irregularity.hpp"

using namespace viaduct;
using namespace viaduct::bridge;

namespace {

constexpr double turn = 2 * std::numbers::pi;

/// The integral of high^2 / ((w^2 + low^2) (w^2 + high^2)) from w on.
double tail(double w, double low, double high) {
  const double first = low > 0 ? std::atan(low / w) / low : 1 / w;
  return high * high / (high * high - low * low) * (first - std::atan(high / w) / high);
}

}  // namespace

TEST_CASE("a drawn profile has its spectrum's variance in each octave, and none outside the band") {
  const auto [spectrum, scale, low] =
      GENERATE(table<int, double, double>({{0, 4.032e-7, 0.0206},
                                           {1, 1.08e-6, 0.0206},
                                           {2, 0.25 * 1.2107e-4, 0},
                                           {7, 0.25 * 0.0339e-4, 0}}));
  const Profile profile = ProfileDrawer({spectrum, 2, 150}).draw(5, 3);
  const std::vector<double> levels = profile.levels(0, profile.cells());
  const double period = profile.spacing * static_cast<double>(levels.size());
  const auto variance = [&](int first, int last) {
    double sum = 0;
    for (int harmonic = first; harmonic < last; ++harmonic) {
      const auto turning = std::polar(1.0, turn * harmonic / static_cast<double>(levels.size()));
      std::complex<double> part;
      for (const double level : levels) part = part * turning + level;
      sum += 2 * std::norm(part / static_cast<double>(levels.size()));
    }
    return sum;
  };
  for (int first = 8; first < 512; first *= 2) {
    const auto from = [&, low = low](int harmonic) {
      return tail(turn * (harmonic - 0.5) / period, low, 0.8246);
    };
    CHECK(variance(first, 2 * first) ==
          Approx(scale * (from(first) - from(2 * first))).epsilon(0.002));
  }
  CHECK(variance(1, 6) + variance(514, 560) < 1e-9 * variance(8, 16));
}

TEST_CASE("a profile depends on its seed and sample alone, and has no favourite place") {
  const ProfileDrawer drawer({});
  CHECK(drawer.draw(1, 7).slopes == drawer.draw(1, 7).slopes);
  CHECK(drawer.draw(1, 7).slopes != drawer.draw(2, 7).slopes);
  constexpr int samples = 400;
  double at_start = 0;
  double anywhere = 0;
  for (int sample = 0; sample < samples; ++sample) {
    const Profile profile = drawer.draw(1, sample);
    const std::vector<double> levels = profile.levels(0, profile.cells());
    at_start += levels[0] * levels[0];
    anywhere += levels[10 * sample] * levels[10 * sample];
  }
  CHECK(at_start == Approx(anywhere).epsilon(0.3));  // three standard errors
}

TEST_CASE("a measured profile passes through its points") {
  const double step = GENERATE(0.05, 0.25, 1.0);
  std::vector<double> x;
  std::vector<double> levels;
  for (int i = 0; i < 200; ++i) {
    x.push_back(-30 + i * step);
    levels.push_back(100 + 0.002 * std::sin(i * i / 200.0));
  }
  const Profile profile = profile_through(x, levels);
  const std::vector<double> found =
      profile.levels(std::llround((x[0] - profile.origin) / step), x.size());
  const double gradient = (levels.back() - found.back() - levels[0] + found[0]) / 199;
  for (std::size_t i = 0; i < x.size(); ++i) {
    CHECK(found[i] - found[0] + gradient * static_cast<double>(i) ==
          Approx(levels[i] - levels[0]).margin(1e-7));
  }
}

TEST_CASE("a short dip keeps its depth wherever it lies, and one too short to follow is refused") {
  const double at = GENERATE(10.01, 10.06, 10.0837, 9.96);
  const std::vector<double> levels{0, 0, -1e-3, 0, 0};
  const Profile profile =
      profile_through(std::vector{-200.0, at, at + 0.04, at + 0.08, 200.0}, levels);
  const auto [low, high] = std::ranges::minmax(profile.levels(0, profile.cells()));
  CHECK(high - low == Approx(1e-3).margin(1e-4));  // its corner may be rounded by a tenth
  CHECK_THROWS_WITH(profile_through(std::vector{-200.0, at, at + 0.001, at + 0.002, 200.0}, levels),
                    Catch::Matchers::Contains("too short"));
}

TEST_CASE("a shallow dip keeps its curvature, and the rounding of levels gains none") {
  const auto max_curvature = [](double flat_step, const auto& level) {
    std::vector<double> x;
    for (int mm = -20'000; mm < 20'000;
         mm += mm >= 0 && mm < 500 ? 5 : std::lround(1000 * flat_step))
      x.push_back(mm / 1000.0);
    std::vector<double> levels(x.size());
    std::ranges::transform(x, levels.begin(), level);
    const Profile profile = profile_through(x, levels);
    double most = 0;
    for (auto i = std::lround((-1 - profile.origin) / profile.spacing),
              end = i + std::lround(2 / profile.spacing);
         i < end; ++i)
      most = std::max(most, std::abs(profile.slopes[i + 1] - profile.slopes[i]) / profile.spacing);
    return most;
  };
  const double wave_number = 2 * std::numbers::pi / 0.3;
  const auto dip = [=](double x) {
    return x > 0 && x < 0.3 ? 7e-5 * (std::cos(wave_number * x) - 1) : 0;
  };
  const double exact = 7e-5 * wave_number * wave_number;
  for (const double step : {0.005, 0.25})
    CHECK(max_curvature(step, dip) == Approx(exact).epsilon(0.25));
  CHECK(max_curvature(0.005, [](double x) { return 1e-5 * std::round(20 * std::sin(x)); }) < exact);
}

TEST_CASE("a gradient, or a missing point far away, leaves a measured profile as it is") {
  const auto slopes = [](double gradient, int missing) {
    std::vector<double> x;
    std::vector<double> levels;
    for (int i = -100; i < 100; ++i) {
      if (i == missing) continue;
      x.push_back(i);
      levels.push_back(gradient * i + 0.002 * std::sin(i));
    }
    const std::vector<float> all = profile_through(x, levels).slopes;
    return std::vector(all.begin() + 50, all.begin() + 200);
  };
  CHECK_THAT(slopes(0.025, -90), Catch::Matchers::Approx(slopes(0, 1000)).margin(1e-4));
}
