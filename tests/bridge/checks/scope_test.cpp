// What keeps a verdict incomplete, and what stands beside it.
#include <catch2/catch.hpp>

#include "tests/support/cases.hpp"

using namespace viaduct;
using namespace viaduct::bridge;

namespace {

const std::string sound_keys = "spans_m = 30\nmass_kg_per_m = 40000\nEI_Nm2 = 9e11\n";

}  // namespace

TEST_CASE("an implausible input is named, and keeps a bridge from passing until it is accepted") {
  using Slip = std::pair<std::vector<std::string>, std::string>;
  auto [changes, words] = GENERATE(values<Slip>({
      {{"bridge.mass_kg_per_m=4e5", "bridge.EI_Nm2=9e12"}, "as if the deck had 4e+05 kg/m"},
      {{"bridge.EI_Nm2=9e13"}, "82.8 Hz is far from the 3.15 to 7.44 Hz"},
      {{"bridge.damping_percent=99"}, "damping_percent is 99"},
      {{"traffic.load_factor=0.01"}, "load_factor is 0.01"},
      {{"limits.acceleration_ms2=35"}, "acceleration_ms2 is 35"},
      {{"traffic.trains={type='regular', coaches=9, coach_length_m=20, axle_load_kN=17}"},
       "only 17 kN"},
      {{"analysis.points_m=[0.5]"}, "see only 5 %"},
  }));
  const Appraisal odd = appraisal_of(case_of(sound_keys, changes));
  CHECK(odd.verdict == Verdict::incomplete);
  REQUIRE(odd.scope.not_checked.size() == 1);
  CHECK_THAT(odd.scope.not_checked.front().reason, Catch::Matchers::Contains(words));

  changes.emplace_back("limits.waive='plausibility'");
  const Appraisal accepted = appraisal_of(case_of(sound_keys, changes));
  CHECK(accepted.verdict == Verdict::passes);
  CHECK_THAT(accepted.scope.narrowed.front(), Catch::Matchers::Contains(words));
}

TEST_CASE("a slip that errs on the safe side only gets a warning, and a usual bridge none") {
  CHECK(case_of(span_keys).warnings.empty());
  const BridgeCase input = case_of(span_keys, {"bridge.damping_percent=0.015"});
  CHECK(input.scope.not_checked.empty());
  CHECK_THAT(input.warnings.at(0), Catch::Matchers::Contains("write 1.5"));
}

TEST_CASE("each key that narrows the search is named beside the verdict") {
  const std::vector<std::string> whole{"traffic.trains=HSLM", "traffic.speeds_kmh=[80, 300]"};
  CHECK(case_of(sound_keys, whole).scope.narrowed.empty());
  const auto [change, words] = GENERATE(table<std::string, std::string>({
      {"traffic.trains=HSLM-A3", "only 1 of the ten"},
      {"traffic.trains=ICE3", "no HSLM"},
      {"traffic.trains={type='HSLM-B', axles=10, spacing_m=3}", "no HSLM-A"},

      {"traffic.sleeper_spacing_m=1.5", "more than a real track"},
      {"traffic.speeds_kmh=[144, 300]", "under 144"},
      {"traffic.both_directions=false", "one way"},
      {"analysis.refine_speeds=false", "between the speeds"},
      {"analysis.modes=2", "modes = 2"},
      {"analysis.points_m=[15]", "points_m"},
      {"analysis.elements_per_span=4", "mesh"},
      {"limits.acceleration_ms2=7", "above the code's"},
      {"limits.span_over_deflection=300", "more than the code"},
  }));
  std::vector changes = whole;
  changes.push_back(change);
  const std::vector<std::string> narrowed = case_of(sound_keys, changes).scope.narrowed;
  REQUIRE(narrowed.size() == 1);
  CHECK_THAT(narrowed.front(), Catch::Matchers::Contains(words));
}

TEST_CASE("speeds that stop short of the line's leave the verdict incomplete") {
  const Appraisal appraisal = appraisal_of(case_of(sound_keys, {"traffic.line_speed_kmh=250"}));
  CHECK(appraisal.verdict == Verdict::incomplete);
  CHECK(appraisal.scope.not_checked.at(0).name == "speeds");
}

TEST_CASE("HSLM is the family that the code gives each deck") {
  const auto names = [](const std::string& spans, const std::string& more = {}) {
    std::string all;
    for (const Train& train :
         case_of(span_keys + more, {"traffic.trains=HSLM", "bridge.spans_m=" + spans}).study.trains)
      all += train.name.substr(5) + " ";
    return all;
  };
  const std::string ten = "A1 A2 A3 A4 A5 A6 A7 A8 A9 A10 ";
  CHECK(names("7") == ten);
  CHECK(names("[20, 30]") == ten);
  CHECK(names("5") == "B20x2.5 B10x2.5 ");
  CHECK(names("6.9") == "B10x3.5 ");
  CHECK(names("[5, 20]") == ten + "B20x2.5 B10x2.5 ");
  CHECK(
      names("5", "[bridge.portal]\nleg_height_m = 4\nleg_EI_Nm2 = 1e9\nleg_mass_kg_per_m = 9000") ==
      ten + "B20x2.5 B10x2.5 ");
}

TEST_CASE("HSLM-A alone does not pass a span that needs HSLM-B") {
  const std::string culvert = "spans_m = 6\nmass_kg_per_m = 1.5e5\nfirst_frequency_hz = 24\n";
  const std::string slow = "traffic.speeds_kmh=100";
  CHECK(appraisal_of(case_of(culvert, {slow, "traffic.trains=HSLM"})).verdict == Verdict::passes);
  const Appraisal appraisal = appraisal_of(case_of(culvert, {slow}));
  CHECK(appraisal.verdict == Verdict::incomplete);
  CHECK(appraisal.scope.not_checked.at(0).name == "HSLM-B");
  CHECK_THAT(case_of(culvert, {"bridge.spans_m=[6, 6]"}).scope.narrowed.front(),
             Catch::Matchers::Contains("no HSLM-B"));
}

TEST_CASE("a key that eases the checks is named as an assumption") {
  const auto [change, words] = GENERATE(table<std::string, std::string>({
      {"traffic.maintenance=careful", "carefully maintained"},
      {"limits.acceleration_ms2=5", "no ballast"},
      {"analysis.additional_damping=true", "add the damping"},
      {"bridge.support_stiffness_N_per_m=5e9", "sleeper_spacing_m"},
  }));
  CHECK_THAT(case_of(sound_keys, {change}).scope.assumed.back(), Catch::Matchers::Contains(words));
}

TEST_CASE("a beam that twists below its first bending mode keeps that mode") {
  const std::string beam = "spans_m = 6\nmass_kg_per_m = 1e4\nfirst_frequency_hz = 40\n";
  const std::string twisting = beam + "GJ_Nm2 = 4.1e8\npolar_inertia_kgm2_per_m = 2e4\n";
  const BridgeCase input = case_of(twisting);
  CHECK(input.mean_bridge.first_frequency() / two_pi == Approx(40).epsilon(1e-4));
  CHECK(peaks_of(input).accelerations[0] ==
        Approx(peaks_of(case_of(beam)).accelerations[0]).epsilon(0.02));
}
