// Decks and trains that are described in a case, right and wrong.
#include <catch2/catch.hpp>

#include "base/error.hpp"
#include "bridge/decks/samples.hpp"
#include "tests/support/cases.hpp"

using namespace viaduct;
using namespace viaduct::bridge;
using Catch::Matchers::Contains;

TEST_CASE("a deck that makes no sense names its line and the cause") {
  const std::string twisting = span_keys + "GJ_Nm2 = 1e10\npolar_inertia_kgm2_per_m = 1e5\n";
  const std::string legs =
      "portal = { leg_height_m = 5, leg_EI_Nm2 = 1e10, leg_mass_kg_per_m = 9e3 }\n";
  const auto [bridge, line, words] = GENERATE_COPY(table<std::string, int, std::string>({
      {span_keys + "support_stiffness_N_per_m = [1e9, 1e9, 1e9]", 5, "or 2: one for each support"},
      {span_keys + "thickness_m = 1", 5, "does not apply to model = \"beam\""},
      {span_keys + "shapes = 'shapes.csv'", 5, "applies to model = \"modes\""},
      {span_keys + "mass = 3", 5, "did you mean \"mass_kg_per_m\"?"},
      {span_keys + "skew_deg = 20", 1, "a skew beam needs GJ_Nm2"},
      {span_keys + "skew_deg = 90", 5, "under 75 either way"},
      {span_keys + "track_offsets_m = 2", 1, "off the centre line needs GJ_Nm2"},
      {span_keys + "track_offsets_m = [-2, 0, 2]", 5, "the limit is 2"},
      {span_keys + "GJ_Nm2 = 1e10", 1, "needs polar_inertia_kgm2_per_m"},
      {span_keys + "ballast_depth_m = 0.5", 1, "needs ballast_width_m"},
      {span_keys + "ballast_width_m = 5", 5, "needs ballast_depth_m"},
      {span_keys + "portal = { leg_height_m = 5 }", 1, "needs leg_EI_Nm2"},
      {twisting + legs + "skew_deg = 10", 8, "does not apply to a portal frame"},
      {twisting + "skew_deg = { distribution = 'normal', mean = 0, cov = 0.1 }", 7,
       "use normal with sd"},
      {span_keys + "segments = [{ from_m = 15, to_m = 25 }]", 5, "within 0 and 20"},
      {span_keys + "segments = [{ from_m = 0, to_m = 5 }, { from_m = 4, to_m = 6 }]", 5,
       "overlaps"},
      {span_keys + "segments = [{ from_m = 0, to_m = 5, GJ_Nm2 = 1e9 }]", 5, "the deck has none"},
      {"model = 'plate'\nspans_m = 20", 1, "a plate needs width_m"},
      {plate_keys + "track_offsets_m = [2.5, 7.5]", 9, "counts from the centre line"},
      {plate_keys + "ballast_depth_m = 0.5\nballast_width_m = 12", 10, "more than width_m"},
      {plate_keys + "transverse_E_Pa = 1e12", 9, "too high for E_Pa"},
      {plate_keys + "[analysis]\nmethod = 'state_space'", 10, "takes constant loads on a beam"},
      {plate_keys + "[analysis]\nelements_per_span = 500\nelements_across = 500", 11,
       "the limit is 500000"},
      {plate_keys + "[analysis]\noffsets_m = 6", 10, "off the deck"},
      {span_keys + "[analysis]\noffsets_m = 1", 6, "needs a deck that twists"},
  }));
  CAPTURE(bridge);
  CHECK_THROWS_AS(case_of(bridge), InputError);
  CHECK_THROWS_WITH(case_of(bridge),
                    Contains(fmt::format("deck.toml:{}:", line)) && Contains(words));
}

TEST_CASE("each item of a list, and each segment, is a variable with a column of its own") {
  const std::string random = "{ distribution = 'normal', mean = 20, sd = 0.1 }";
  const std::string deck = "spans_m = [" + random + ", " + random +
                           "]\nmass_kg_per_m = 2e4\nEI_Nm2 = 2e10\n"
                           "segments = [{ from_m = 0, to_m = 5, added_mass_kg_per_m = " +
                           random + " }]";
  const Study study = case_of(deck).study;
  std::vector<std::string> names;
  names.reserve(study.variables.size());
  for (const Variable& variable : study.variables) names.push_back(variable.parameter.name());
  CHECK(names ==
        std::vector<std::string>{"spans_m_1", "spans_m_2", "segment_1_added_mass_kg_per_m"});
  const Properties drawn = draw_sample(study, 0, {});
  CHECK(*drawn[{Property::span, 1}] != *drawn[{Property::span, 2}]);

  const auto from_file = [&](const std::string& table) {
    return case_of(deck, {"sampling.file=s.csv"}, {{"s.csv", table}});
  };
  CHECK(from_file("spans_m_2,EI_Nm2_1\n25,3e10\n27,5e10").study.layout.ends_and_supports.back() ==
        46);
  CHECK_THROWS_WITH(from_file("spans_m\n25"), Contains("spans_m_1, spans_m_2"));
}

TEST_CASE("trains are described by a few numbers") {
  const auto train = [](const std::string& keys) {
    return case_of(span_keys, {"traffic.trains=" + keys}).study.trains.at(0);
  };
  const Train b = train("{ type = 'HSLM-B', axles = 3, spacing_m = 2.5 }");
  CHECK(b.positions == std::vector{0.0, 2.5, 5.0});
  CHECK(b.loads == std::vector(3, 170e3));
  const std::string regular =
      "{ type = 'regular', coaches = 2, coach_length_m = 20, axle_load_kN = 150";
  CHECK(train(regular + " }").positions == std::vector<double>{0, 20, 40});
  CHECK(train(regular + ", wheelbase_m = 3 }").positions ==
        std::vector<double>{0, 3, 20, 23, 40, 43});
  CHECK(train(regular + ", wheelbase_m = 3, bogie_centres_m = 14, name = 'R' }").positions ==
        std::vector<double>{0, 3, 14, 17, 20, 23, 34, 37});
  CHECK_THROWS_WITH(train(regular + ", wheelbase_m = 3, bogie_centres_m = 18 }"),
                    Contains("overlap"));
  CHECK_THROWS_WITH(train(regular + "000 }"),
                    Contains("axle_load_kN is 150000") && Contains("unit"));
  CHECK(train("HSLM-B").name == "HSLM-B10x3.5");
}

TEST_CASE(
    "a signature is the sum of the loads at the coaches' length, and one load at twice that") {
  const Train train = regular_train("", {9, 18, 1e5, {}, {}});
  CHECK(signature(train, 18) == Approx(1e6));
  CHECK(signature(train, 36) == Approx(1e5));
}

TEST_CASE("defaults follow each sample's own span, friction and track") {
  const std::string steel =
      "spans_m = 15\nmass_kg_per_m = 2e4\nEI_Nm2 = 2e10\ntype = 'steel'\nGJ_Nm2 = 1e10\n"
      "polar_inertia_kgm2_per_m = 1e5\ntrack_offsets_m = -2\n"
      "bearings = [{ type = 'friction', friction_force_N = 1e3, lever_m = 1 }]\n"
      "dampers = [{ type = 'viscous', damping_Ns_per_m = 1e5, x_m = 5 }]\n";
  const Files files{
      {"s.csv", "spans_m,track_offsets_m,bearing_1_friction_force_N\n10,1,2e5\n30,2,3e5"}};
  const Study study = case_of(steel, {"sampling.file=s.csv"}, files).study;
  const Properties first = draw_sample(study, 0, std::array{10.0, 1.0, 2e5});
  CHECK(*first[Property::damping] == Approx(1.75));
  CHECK(*first[{Property::sticking_stiffness, 1}] == Approx(2e9));
  CHECK(*with_values(study, std::array{30.0, 2.0, 3e5})[Property::damping] == Approx(0.5));
  CHECK(readout_of(study, make_structure(study.layout, first), {}).attachments.back().offset == 1);
}
