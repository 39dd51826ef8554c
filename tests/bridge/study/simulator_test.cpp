// A crossing's result depends on that crossing alone.
#include <catch2/catch.hpp>

#include "bridge/decks/samples.hpp"
#include "bridge/study/simulator.hpp"
#include "tests/support/studies.hpp"

using namespace viaduct;
using namespace viaduct::bridge;

TEST_CASE("a sample has the same bits alone as among others") {
  Study study = random_study(21);
  SECTION("with shared shapes") {}
  SECTION("with its own number of modes") {
    set_spans(study, {20, 28, 20});
    study.analysis.modes.reset();
  }
  SECTION("with its own shapes") { study.mean.set(Property::support_stiffness, 4e9); }
  const Peaks together = simulate(study);

  for (const int sample : {0, 7, 20}) {
    Study alone = study;
    alone.mean = draw_sample(study, sample, {});
    alone.variables.clear();
    alone.samples = 1;
    alone.trains = {study.trains[1]};
    alone.speeds_kmh = {study.speeds_kmh[3]};
    const Peaks peaks = simulate(alone);
    const std::size_t index = together.index(study.speeds_kmh.size() + 3, sample);
    CHECK(peaks.displacements[0] == together.displacements[index]);
    CHECK(peaks.accelerations[0] == together.accelerations[index]);
  }
}

TEST_CASE("a sweep too large for one request gives the same bits in several") {
  Study study = crossing_study({20}, 8, {5, 10}, "HSLM-A", 0);
  study.speeds_kmh = {60, 80, 100, 120};
  int requests = 0;
  const Peaks all = simulate(study, [&](const Sweep& sweep, std::span<float> peaks) {
    ++requests;
    host_sweep(sweep, peaks);
  });
  CHECK(requests > 1);
  for (const std::size_t cell : {0, 18, 39}) {
    const Study one =
        crossing_study({20}, 8, {5, 10}, study.train_of(cell).name, study.speed_kmh_of(cell));
    CHECK(simulate(one).accelerations[0] == all.accelerations[cell]);
  }
}

TEST_CASE("peaks over several points are exactly the largest of each point's") {
  Study study = crossing_study({20, 28, 20}, 6, {10, 27, 34, 58}, "HSLM-A7", 350);
  const Peaks all = simulate(study);
  float largest = 0;
  for (const double point : {10, 27, 34, 58}) {
    study.analysis.points = {point};
    largest = std::max(largest, simulate(study).accelerations[0]);
  }
  CHECK(all.accelerations[0] == Approx(largest).epsilon(1e-5));  // shapes are scaled differently
}

TEST_CASE("peaks grow with the load factor, and fall with mass at one frequency") {
  Study study = crossing_study({20}, 3, {10}, "AVE", 300);
  const float plain = simulate(study).accelerations[0];
  study.mean.set(Property::load_factor, 1.5);
  study.mean.set(Property::mass, 2 * reference_mass);
  study.mean.set(Property::stiffness, 2 * reference_stiffness);
  CHECK(simulate(study).accelerations[0] == Approx(0.75 * plain).epsilon(1e-6));
}

TEST_CASE("the peak over many points is the largest of theirs, whatever the kernel skips") {
  Study study = crossing_study({20, 28}, 6, {}, "AVE", 0);
  study.speeds_kmh = {150, 260, 330, 410};
  std::vector<double> points;
  std::vector<float> largest(study.speeds_kmh.size());
  for (int i = 1; i < 96; ++i) {
    study.analysis.points = {points.emplace_back(i / 2.0)};
    std::ranges::transform(largest, simulate(study).accelerations, largest.begin(),
                           std::ranges::max);
  }
  study.analysis.points = points;
  CHECK_THAT(simulate(study).accelerations, Catch::Matchers::Approx(largest).epsilon(1e-4));
}
