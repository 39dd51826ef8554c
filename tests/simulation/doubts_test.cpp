// Slips that would let a bridge pass get a warning.
#include <catch2/catch.hpp>

#include "tests/support/cases.hpp"

using namespace viaduct;

TEST_CASE("each slip gets a warning that names it") {
  using Slip = std::pair<std::vector<std::string>, std::string>;
  const auto [changes, words] = GENERATE(values<Slip>({
      {{"bridge.mass_kg_per_m=20", "bridge.EI_Nm2=2.075e7"}, "as if the deck had 20 kg/m"},
      {{"bridge.mass_kg_per_m=4e5", "bridge.EI_Nm2=4.15e11"}, "as if the deck had 4e+05 kg/m"},
      {{"bridge.EI_Nm2=2.075e12"}, "40 Hz is far from the 4 to 10.1 Hz"},
      {{"bridge.damping_percent=0.015"}, "write 1.5"},
      {{"analysis.points_m=[0.5]"}, "see only 8 %"},
      {{"bridge.spans_m=6", "bridge.EI_Nm2=4e9"}, "HSLM-B"},
      {{"bridge.support_stiffness_N_per_m=1e9", "analysis.method=state_space"}, "ends move"},
  }));
  const BridgeCase input = case_of(span_keys, changes);
  REQUIRE(input.warnings.size() == 1);
  CHECK_THAT(input.warnings.front(), Catch::Matchers::Contains(words));
}

TEST_CASE("a usual bridge gets no warning") { CHECK(case_of(span_keys).warnings.empty()); }

TEST_CASE("a beam that twists below its first bending mode keeps that mode") {
  const std::string beam = "spans_m = 6\nmass_kg_per_m = 1e4\nfirst_frequency_hz = 40\n";
  const std::string twisting = beam + "GJ_Nm2 = 4.1e8\npolar_inertia_kgm2_per_m = 2e4\n";
  const BridgeCase input = case_of(twisting);
  CHECK(input.mean_bridge.first_frequency() / hertz == Approx(40).epsilon(1e-4));
  CHECK(peaks_of(input).displacements[0] ==
        Approx(peaks_of(case_of(beam)).displacements[0]).epsilon(0.02));
}
