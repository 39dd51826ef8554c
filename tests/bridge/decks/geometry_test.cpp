// Sections and the code's damping.
#include <catch2/catch.hpp>

#include "bridge/decks/geometry.hpp"
#include "bridge/model/code_rules.hpp"
#include "bridge/model/layout.hpp"

using namespace viaduct;
using namespace viaduct::bridge;

TEST_CASE("a section's stiffness and mass are those of its plates, by the parallel-axis theorem") {
  Properties given;
  given.set(Property::modulus, 35e9);
  given.set(Property::density, 2500);
  given.set(Property::added_mass, 9000);
  given.set(Property::span, 20);
  given.set(Property::width, 6);
  given.set(Property::height, 2);
  given.set(Property::flange, 0.25);
  given.set(Property::web, 0.4);
  const double flanges = 2 * (6 * 0.25 * 0.25 * 0.25 / 12 + 6 * 0.25 * 0.875 * 0.875);
  const double web = 0.4 * 1.5 * 1.5 * 1.5 / 12;
  const auto check = [&](SectionShape shape, double area, double second_moment) {
    Layout layout;
    layout.section = shape;
    const Section section = make_structure(layout, given).stretches.at(0).section;
    CHECK(section.mass == Approx(9000 + 2500 * area));
    CHECK(section.bending == Approx(35e9 * second_moment));
  };
  check(SectionShape::rectangle, 12, 4);
  check(SectionShape::box, 3 + 2 * 0.6, flanges + 2 * web);
  check(SectionShape::i_beam, 3 + 0.6, flanges + web);
}

TEST_CASE("the code's damping rises below 20 m") {
  CHECK(code_damping_percent(DeckType::steel, 6) == Approx(2.25));
  CHECK(code_damping_percent(DeckType::composite, 35) == Approx(0.5));
  CHECK(code_damping_percent(DeckType::prestressed, 10) == Approx(1.7));
  CHECK(code_damping_percent(DeckType::reinforced, 20) == Approx(1.5));
  CHECK(code_damping_percent(DeckType::filler_beam, 15) == Approx(1.85));
}

TEST_CASE("the code's factors have the values of a hand calculation") {
  CHECK(lm71_dynamic_factor(10, Maintenance::careful) == Approx(1.3061).epsilon(1e-4));
  CHECK(lm71_dynamic_factor(10, Maintenance::standard) == Approx(1.4592).epsilon(1e-4));
  CHECK(lm71_dynamic_factor(2, Maintenance::careful) == 1.67);
  CHECK(lm71_dynamic_factor(100, Maintenance::standard) == 1);
  CHECK(dynamic_increment(80, 20, 4) == Approx(0.5 / 0.5625));
  CHECK(dynamic_increment(130, 20, 4) == 1.325);
  CHECK(track_defect_factor(10, 8, Maintenance::careful) == Approx(1 + 0.28 / 2.718282));
  CHECK(track_defect_factor(40, 1, Maintenance::standard) == 1);
  CHECK(additional_damping_percent(15) == Approx(0.1365 / 0.209125));
  CHECK(additional_damping_percent(35) == 0);
  CHECK(lowest_usual_frequency_hz(40) == Approx(2.655).epsilon(1e-3));
  CHECK(highest_usual_frequency_hz(20) == Approx(10.08).epsilon(1e-3));
}

TEST_CASE("the determinant length grows with continuity, and counts a frame's legs") {
  const auto of = [](const std::vector<double>& places, double leg) {
    Structure structure;
    structure.stretches = {{0, places.back(), {}}};
    for (const double x : places) structure.supports.push_back({.x = x, .leg = {.height = leg}});
    return determinant_length(structure);
  };
  CHECK(of({0, 20}, 0) == 20);
  CHECK(of({0, 20, 44, 64}, 0) == Approx(1.3 * 64 / 3));
  CHECK(of({0, 5, 45, 50}, 0) == 40);
  CHECK(of({0, 10, 20, 30, 40, 50, 60}, 0) == Approx(15));
  CHECK(of({0, 8}, 7) == Approx(1.3 * 22 / 3));
}
