// The full-order solver against the modal one and the closed form.
#include <catch2/catch.hpp>

#include "tests/support/exact_span.hpp"
#include "tests/support/studies.hpp"

using namespace viaduct;
using namespace viaduct::bridge;

TEST_CASE("state_space agrees with the modal method") {
  Study study = crossing_study({20}, 3, {5, 10, 15}, "HSLM-A1", 0);
  study.speeds_kmh = {144, 259.2, 420};
  SECTION("on a simple span") {}
  SECTION("on springs") { study.mean.set(Property::support_stiffness, 4e9); }
  SECTION("with no damping") { study.mean.set(Property::damping, 0); }
  SECTION("on a skew deck that twists under its track") {
    study.mean.set(Property::torsion_stiffness, 6e10);
    study.mean.set(Property::polar_inertia, 1e5);
    study.mean.set(Property::skew, 20);
    study.mean.set(Property::track_offset, 1);
    study.analysis.modes = 8;
  }
  SECTION("on a continuous deck") {
    set_spans(study, {20, 28, 20});
    study.analysis.points = {10, 27, 34, 58};
    study.analysis.modes = 9;
    study.speeds_kmh = {420};
  }
  const Peaks modal = simulate(study);
  study.analysis.method = Method::state_space;
  const Peaks full = simulate(study);
  // The full model adds the static part of the modes left out, and reads between no steps.
  CHECK_THAT(full.displacements, Catch::Matchers::Approx(modal.displacements).epsilon(0.005));
  CHECK_THAT(full.accelerations, Catch::Matchers::Approx(modal.accelerations).epsilon(0.02));
}

TEST_CASE("state_space's displacement is that of all modes") {
  Study study = crossing_study({20}, 3, {5, 10, 15}, "HSLM-A5", 144);
  study.analysis.method = Method::state_space;
  const Peaks full = simulate(study);
  study.analysis.modes = 15;
  CHECK(full.displacements[0] == Approx(exact_span_peaks(study).displacement).epsilon(3e-4));
}

TEST_CASE("a fine mesh does not spoil state_space by rounding") {
  Study study = crossing_study({20}, 3, {10}, "ICE3", 300);
  study.analysis.method = Method::state_space;
  const Peaks coarse = simulate(study);
  study.analysis.elements_per_span = 200;
  const Peaks fine = simulate(study);
  CHECK(fine.displacements[0] == Approx(coarse.displacements[0]).epsilon(1e-4));
  CHECK(fine.accelerations[0] == Approx(coarse.accelerations[0]).epsilon(1e-3));
}
