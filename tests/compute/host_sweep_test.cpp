// The sweep in each instruction set that this processor has.
#include <catch2/catch.hpp>

#include <hwy/targets.h>

#include "tests/support/studies.hpp"

using namespace viaduct;
using namespace viaduct::bridge;

TEST_CASE("a peak that comes after the load has gone is found") {
  // A unit impulse leaves the motion exp(-zeta theta t) sin(theta_d t) / theta_d. At 100 % damping
  // that is t exp(-theta t). A second mode is idle, as padding is.
  const float zeta = GENERATE(0.0F, 0.02F, 0.5F, 0.99F, 1.0F);
  const float theta = 0.02F;
  Sweep sweep{{1, 0}, {0, 0}, {}, {theta}, {zeta}, {}};
  sweep.set_shapes(std::array{1.0F, 0.0F});
  sweep.runs.push_back(
      {std::make_shared<ForceTable>(ForceTable{2, 1, {1, 0, 0, 0, 1, 0, 0, 0}}), 0, 1});
  std::array<float, 2> peaks{};
  host_sweep(sweep, peaks);
  const double root = std::sqrt(1.0 - zeta * zeta);
  const double decay = zeta == 1 ? 1 : zeta * std::acos(zeta) / root;
  CHECK(peaks[0] == Approx(std::exp(-decay) / theta).epsilon(1e-3));
}

TEST_CASE("peaks far below those of the lanes before are found") {
  constexpr int lanes = 64;
  Sweep sweep{{1}, {0}, {}, {}, std::vector(lanes, 0.0F), {}};
  for (int i = 0; i < lanes; ++i) sweep.phase_steps.push_back(i / 16 == 2 ? 0.04F : 0.01F);
  sweep.set_shapes(std::array{1.0F});
  sweep.runs.push_back({std::make_shared<ForceTable>(ForceTable{2, 1, {1, 0, 1, 0, 0}}), 0, lanes});
  std::vector<float> peaks(2UL * lanes);
  host_sweep(sweep, peaks);
  for (int i = 0; i < lanes; ++i) CHECK(peaks[i] * sweep.phase_steps[i] == Approx(1).epsilon(1e-3));
}

TEST_CASE("skipping and single precision leave the peaks of a full search in double precision") {
  const int modes = GENERATE(1, 3, 5, 7, 30);
  Study study = crossing_study({20, 24, 20}, modes, {}, "HSLM-A1", 200);
  study.trains = {hslm_b("short", 5, 13)};
  study.speeds_kmh = {400, 410, 420};
  const int points = GENERATE(21, 100);  // in one region, and in four of which the last has one
  for (int i = 0; i < points; ++i) study.analysis.points.push_back(1 + 62.0 * i / points);
  if (GENERATE(false, true)) study.mean.set(Property::support_stiffness, 5e9);
  const Peaks single = simulate(study);
  study.analysis.double_precision = true;
  const Peaks full = simulate(study);
  CAPTURE(modes);
  CHECK_THAT(single.displacements, Catch::Matchers::Approx(full.displacements).epsilon(5e-5));
  CHECK_THAT(single.accelerations, Catch::Matchers::Approx(full.accelerations).epsilon(5e-5));
  CHECK(single.accelerations != full.accelerations);
}

TEST_CASE("every instruction set gives the same peaks, and those that fuse the same bits") {
  const Study study = random_study(19);
  const Peaks best = simulate(study);
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    const Peaks peaks = simulate(study);
    const std::string name = host_vector_instructions();
    hwy::SetSupportedTargetsForTest(0);
    CAPTURE(name);
    CHECK_THAT(peaks.accelerations, Catch::Matchers::Approx(best.accelerations).epsilon(1e-4));
    if (name.starts_with("AVX")) CHECK(peaks.accelerations == best.accelerations);
  }
}
