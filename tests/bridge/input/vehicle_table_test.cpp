// Vehicles, tracks, bearings and dampers in a case, right and wrong.
#include <catch2/catch.hpp>

#include "base/error.hpp"
#include "tests/support/cases.hpp"

using namespace viaduct;
using namespace viaduct::bridge;
using Catch::Matchers::Contains;

namespace {

const std::string mass =
    "[[vehicles]]\ntype = 'sprung_mass'\nmass_kg = 9000\nstiffness_N_per_m = 1e6\n";

}  // namespace

TEST_CASE("the ICE 3's vehicles stand on the axles of its constant loads") {
  const Study study = case_of(span_keys, {"traffic.trains=['ICE3', 'ice3 vehicles']"}).study;
  CHECK_THAT(study.trains[1].positions,
             Catch::Matchers::Approx(study.trains[0].positions).margin(1e-9));
  CHECK_THAT(study.trains[1].loads, Catch::Matchers::Approx(study.trains[0].loads).margin(1));
}

TEST_CASE("vehicles may come in any order, from any origin, and with random numbers") {
  const Study study =
      case_of(span_keys, {"traffic.trains=['Manchester', 'Mine.TOML']"},
              {{"Mine.TOML", mass + "position_m = 30\n" + mass +
                                 "position_m = 10\ncount = 2\npitch_m = 5\nWheelset_Mass_kg = { "
                                 "distribution = 'uniform', low = 500, high = 1500 }"}})
          .study;
  CHECK(study.trains[1].positions == std::vector<double>{0, 5, 20});
  CHECK(study.trains[1].loads == std::vector{9.81 * 10'000, 9.81 * 10'000, 9.81 * 9000});
  CHECK(study.name_of(study.variables.at(0).parameter) == "vehicle_3_wheelset_mass_kg");
}

TEST_CASE("the mean loads follow a file of samples that gives a vehicle's mass") {
  const Study study = case_of(span_keys, {"traffic.trains=mine.toml", "sampling.file=masses.csv"},
                              {{"mine.toml", mass}, {"masses.csv", "vehicle_1_mass_kg\n2e4\n4e4"}})
                          .study;
  CHECK(study.trains[0].loads == std::vector{9.81 * 30'000});
}

TEST_CASE("a train that makes no sense names its line and the cause") {
  const auto [text, line, words] = GENERATE_COPY(table<std::string, int, std::string>({
      {"[[vehicles]]\ntype = 'sprung_mass'\nmass_kg = -9000", 3,
       "mass_kg is -9000, but must be positive"},
      {mass + "wheelset_mass_kg = -1", 5, "must not be negative"},
      {mass + "damping_Ns_per_m = -1", 5, "must not be negative"},
      {mass + "body_mass_kg = 1", 5, "unknown key \"body_mass_kg\""},
      {mass + mass, 5, "needs position_m"},
      {mass + mass + "position_m = 0", 5, "overlaps the one at"},
      {mass + "count = 3\npitch_m = 10\n" + mass + "position_m = 15", 7,
       "whose last axle is at 20"},
      {mass + "count = 3", 1, "needs pitch_m"},
      {mass + "count = 2000\npitch_m = 10", 1, "the limits are 2000 and 10000"},
      {"[[vehicles]]\ntype = 'kar'", 2, "did you mean \"car\"?"},
      {"[[vehicles]]\ntype = 'car'", 1, "needs body_mass_kg"},
      {"[[vehicle]]\ntype = 'car'", 1, "did you mean \"vehicles\"?"},
      {"", 1, "a train needs [[vehicles]]"},
  }));
  CHECK_THROWS_WITH(case_of(span_keys, {"traffic.trains=t.toml"}, {{"t.toml", text}}),
                    Contains("t.toml:" + std::to_string(line) + ":") && Contains(words));
}

TEST_CASE("a profile that is wrong or too short names the cause") {
  const auto [rows, words] = GENERATE(table<std::string, std::string>({
      {"0,0\n200,1", "runs from x_m = 0 to 200, but the axles of Manchester run from -22 to 96"},
      {"-100,0\n60,1", "run from -22 to 96 in a crossing at 259.2 km/h"},
      {"0,0", "needs two rows"},
      {"0,0\n0,1", "p.csv:3: x_m is 0, which is not beyond"},
      {"0,0\n0.25,90", "steeper than 1 in 5"},
      {"0,0\n250000,1", "with x_m in metres"},
  }));
  CHECK_THROWS_WITH(case_of(span_keys, {"traffic.trains=Manchester", "track.profile=p.csv"},
                            {{"p.csv", "x_m,level_mm\n" + rows}}),
                    Contains(words));
}

TEST_CASE("a profile that leaves the vehicles no time to settle is warned of") {
  const auto warnings = [](const std::string& start) {
    return case_of(span_keys, {"traffic.trains=Manchester", "track.profile=p.csv"},
                   {{"p.csv", "x_m,level_mm\n" + start + ",0\n500,1"}})
        .warnings;
  };
  CHECK_THAT(warnings("-50").at(0), Contains("too late for Manchester to settle"));
  CHECK(warnings("-500").empty());
}

TEST_CASE("keys that do not go together are refused") {
  const std::string riding = "traffic.trains=Manchester";
  const std::string damper = "bridge.dampers=[{type='viscous',damping_Ns_per_m=1e5,";
  const auto [changes, words] = GENERATE_COPY(table<std::vector<std::string>, std::string>({
      {{"track.irregularity=FRA6"}, "constant loads do not feel the track"},
      {{riding, "track.irregularity=FRA7"}, "did you mean"},
      {{riding, "track.wavelengths_m=[3,25]"}, "needs irregularity"},
      {{riding, "track={irregularity='FRA6',wavelengths_m=[25,3]}"},
       "the shortest and then the longest"},
      {{riding, "track.layer={rail_EI_Nm2=13.2}"}, "check the units of its stiffnesses"},
      {{riding, "analysis.additional_damping=true"}, "would count them twice"},
      {{riding, "analysis.track_defects=true"}, "is for constant loads"},
      {{riding, "analysis.method=state_space"}, "takes constant loads"},
      {{riding, "traffic.sleeper_spacing_m=0.6"}, "set layer = true"},
      {{riding, "analysis.time_step_s=1e-9"}, "raise time_step_s"},
      {{"analysis.time_step_s=1e-3"}, "applies to vehicles and to the direct method"},
      {{"analysis.method=user"}, "has no [solver]"},
      {{damper + "x_m=5}]", "analysis.method=modal"}, "need \"direct\""},
      {{damper + "x_m=25}]"}, "off the deck"},
      {{damper + "x_m=20}]"}, "a rigid support leaves it nothing to do"},
      {{damper + "x_m=5,offset_m=2}]"}, "needs a deck that twists"},
      {{damper + "x_m=5,exponent=0.01}]"}, "at least 0.1"},
      {{"bridge.bearings=[{type='bilinear',yield_force_N=1e5,stiffness_ratio=0.1}]"},
       "support 1 is rigid"},
      {{"bridge.bearings=[{type='friction',friction_force_N=1e5,lever_m=1,supports=3}]"},
       "from 1 to 2"},
  }));
  CAPTURE(changes);
  CHECK_THROWS_MATCHES(case_of(span_keys, changes), InputError,
                       Catch::Predicate<InputError>([&, words = words](const InputError& error) {
                         UNSCOPED_INFO(error.what());
                         return std::string_view(error.what()).find(words) !=
                                std::string_view::npos;
                       }));
}
