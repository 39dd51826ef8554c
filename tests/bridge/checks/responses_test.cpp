// Trials of real bridges: what each check, factor and remedy makes of them.
#include <catch2/catch.hpp>

#include <fmt/core.h>

#include "bridge/checks/definitions.hpp"
#include "bridge/study/simulator.hpp"
#include "tests/support/cases.hpp"

using namespace viaduct;
using namespace viaduct::bridge;

namespace {

const std::vector<std::string> methods_of_a_span{"analysis.method=modal", "analysis.method=direct",
                                                 "analysis.method=state_space",
                                                 "traffic.trains=Manchester"};

Response response_of(const BridgeCase& input, const Normals& normals = {},
                     std::optional<Retrofit> retrofit = {}) {
  Simulator simulator(input.study, {}, input.mean_bridge.model);
  return simulator.run(std::vector{Trial{normals}}, {retrofit, {}}).responses.front();
}

}  // namespace

TEST_CASE("a speed factor gives the peaks of the faster train, by every method") {
  const std::string method = GENERATE(from_range(methods_of_a_span));
  const Peaks factored =
      peaks_of(case_of(span_keys, {method, "traffic.speeds_kmh=200", "traffic.speed_factor=1.25"}));
  const Peaks faster = peaks_of(case_of(span_keys, {method, "traffic.speeds_kmh=250"}));
  CHECK(factored.accelerations[0] == Approx(faster.accelerations[0]));
  CHECK(factored.displacements[0] == Approx(faster.displacements[0]));
}

TEST_CASE("a remedy gives the response of the bridge that has it, by every method") {
  const std::string method = GENERATE(from_range(methods_of_a_span));
  const auto [retrofit, change] = GENERATE(
      table<Retrofit, std::string>({{{Remedy::damping, 0.5}, "bridge.damping_percent=1.5"},
                                    {{Remedy::mass, 10}, "bridge.mass_kg_per_m=22000"},
                                    {{Remedy::stiffness, 100}, "bridge.EI_Nm2=4.150115682e10"}}));
  const std::string coarse = "analysis.elements_per_span=8";
  CHECK(
      response_of(case_of(span_keys, {method, coarse}), {}, retrofit).utilisation ==
      Approx(response_of(case_of(span_keys, {method, coarse, change})).utilisation).epsilon(1e-4));
}

TEST_CASE("any check but fatigue may be the limit state, and has the report's utilisation") {
  const std::string box = span_keys +
                          "GJ_Nm2 = 2e10\npolar_inertia_kgm2_per_m = 2e5\ntrack_offsets_m = 2\n"
                          "deck_depth_m = 2\noverhangs_m = 0.5\n";
  const std::vector<std::string> traffic{"traffic.trains=['HSLM-A1', 'Manchester']",
                                         "traffic.speeds_kmh=[200, 259.2]",
                                         "analysis.modes=3",
                                         "limits.end_rotation_rad=0.003",
                                         "limits.joint_rotation_rad=0.003",
                                         "track.layer=true"};
  const Appraisal appraisal = appraisal_of(case_of(box, traffic));
  REQUIRE(appraisal.checks.all().size() == check_definitions().size() - 1);
  for (const Check& check : appraisal.checks.all()) {
    if (check.rule == Rule::additional_damping) continue;
    std::vector<std::string> changes = traffic;
    changes.push_back("reliability.check=" + std::string(definition_of(check.rule).name));
    CAPTURE(changes.back());
    const Response response = response_of(case_of(box, changes));
    CHECK(response.utilisation == Approx(check.utilisation()).epsilon(1e-3));
    CHECK((response.first_failing < 2) == !check.passed());
  }
}

TEST_CASE("each bridge is held to its own limit") {
  const auto [check, key, factor] = GENERATE(
      table<std::string, std::string, double>({{"acceleration", "acceleration_ms2", 1 / 1.2},
                                               {"deflection", "span_over_deflection", 1.2},
                                               {"comfort", "comfort_ms2", 1 / 1.2}}));
  const BridgeCase input =
      case_of(span_keys, {"traffic.trains=Manchester", "reliability.check=" + check,
                          "limits." + key + "={distribution='normal', mean=50, cov=0.1}"});
  CHECK(response_of(input, {2}).utilisation ==
        Approx(factor * response_of(input, {0}).utilisation));
}

TEST_CASE("a crest between two speeds fails the bridge from the higher one") {
  const std::vector<std::string> changes{"traffic.speeds_kmh=[200, 230, 290, 300]",
                                         "limits.acceleration_ms2=8",
                                         "reliability.check=acceleration"};
  CHECK(response_of(case_of(span_keys + "[analysis]\nrefine_speeds = false\n", changes))
            .first_failing == 4);
  const Response refined = response_of(case_of(span_keys, changes));
  CHECK(refined.first_failing == 2);
  CHECK(refined.margin < 0.5);
}

TEST_CASE("twist under LM71 is held to the limit of each speed") {
  const std::string beam = span_keys + "polar_inertia_kgm2_per_m = 1e5\ntrack_offsets_m = 2\n";
  const std::vector<std::string> changes{"traffic.speeds_kmh=[150, 250]",
                                         "reliability.check=lm71_twist"};
  const Response found = response_of(case_of(beam + "GJ_Nm2 = 6e9", changes));
  CHECK(found.first_failing == 1);
  CHECK(found.margin == Approx(found.utilisation * 1.5 / 3.0));
}

TEST_CASE("a lesser crest fails the bridge too, by the limit that is its own") {
  // The second harmonic rings near 130 km/h, with a fifth of the peak at 260.
  const std::string refined = span_keys + "[reliability]\ncheck = 'acceleration'\n";
  const double resonance_peak =
      response_of(case_of(refined, {"traffic.speeds_kmh=[124, 134]", "limits.acceleration_ms2=1"}))
          .utilisation;
  const BridgeCase input = case_of(
      refined, {"traffic.speeds_kmh={from=104, to=280, step=10}",
                fmt::format("limits.acceleration_ms2={{distribution='normal', mean={}, cov=0.1}}",
                            2 * resonance_peak)});
  CHECK(response_of(input, {-5.02}).first_failing == 3);
  CHECK(response_of(input, {-4.98}).first_failing > 3);
}

TEST_CASE("a power leaves a check out, or stretches it") {
  const BridgeCase input =
      case_of(span_keys, {"reliability.check=['acceleration', 'lm71_deflection']"});
  const auto under = [&](const std::vector<double>& powers) {
    return Simulator(input.study).run(std::vector{Trial{}}, {{}, powers}).responses[0].utilisation;
  };
  const double sag = appraisal_of(input).checks.find(Rule::lm71_deflection)->utilisation();
  CHECK(under({0, 3}) == Approx(std::pow(sag, 3)));
  CHECK(under({1, 0}) == Approx(20.1216 / 3.5).epsilon(0.01));
}

TEST_CASE("a trial that cannot be solved is named, and never counts as safe") {
  const BridgeCase input =
      case_of(beam_keys + "support_stiffness_N_per_m = 1e9\n",
              {"bridge.first_frequency_hz={distribution='normal', mean=5, cov=0.25}"});
  const TrialResults found = Simulator(input.study).run(std::vector{Trial{{0}}, Trial{{6}}}, {});
  CHECK(found.responses[0].utilisation > 0);
  CHECK(found.responses[1].utilisation > 1);
  CHECK(found.has_failure);
  CHECK(found.invalid_reason ==
        "first_frequency_hz is 12.5, but on these supports even a rigid deck has only 11.25 Hz");
}

TEST_CASE("a remedy reaches every stiffness and mass that a user's solver may read") {
  const BridgeCase input = case_of(span_keys +
                                       "GJ_Nm2 = 1e10\npolar_inertia_kgm2_per_m = 1e5\n"
                                       "rotational_stiffness_Nm_per_rad = 1e9\nGA_N = 1e10\n",
                                   {"analysis.method=direct"});
  const auto treated = [&](Remedy remedy, Property property) {
    const BridgeSample bridge =
        ModalModelCache(input.study).analyse(input.study.mean, Retrofit{remedy, 50});
    return *(*bridge.properties)[property] / *input.study.mean[property];
  };
  using enum Property;
  for (const Property property :
       {stiffness, torsion_stiffness, rotational_stiffness, shear_stiffness})
    CHECK(treated(Remedy::stiffness, property) == Approx(1.5));
  CHECK(treated(Remedy::mass, polar_inertia) == Approx(1.5));
}
