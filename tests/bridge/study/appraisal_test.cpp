// The code's checks, the passing speed and the refinement of speeds.
#include <catch2/catch.hpp>

#include <fmt/core.h>

#include <cmath>

#include "bridge/checks/definitions.hpp"
#include "bridge/study/conclusion.hpp"
#include "bridge/study/simulator.hpp"
#include "bridge/study/thread_executor.hpp"
#include "bridge/study/variants.hpp"
#include "tests/support/cases.hpp"
#include "tests/support/studies.hpp"

using namespace viaduct;
using namespace viaduct::bridge;
using Catch::Matchers::Contains;

namespace {

Appraisal of_span(const std::vector<std::string>& changes) {
  return appraisal_of(case_of(span_keys, changes));
}

double value_of(const Appraisal& appraisal, Rule rule) {
  return appraisal.checks.find(rule)->value;
}

const std::string every_ten = "traffic.speeds_kmh={ from = 145, to = 305, step = 10 }";
const std::string given_speeds = "analysis.refine_speeds=false";

}  // namespace

TEST_CASE(
    "Load Model 71 gives a simple span the moment, shear and deflection of a hand calculation") {
  const BridgeCase input = case_of(span_keys, {"analysis.elements_per_span=20"});
  const auto& effects = input.mean_bridge.model->effects;
  // The axles at 8.4, 10, 11.6 and 13.2 m; the spread load up to 7.6 m, and from 14 m.
  CHECK(effects.at(1).lm71.on_one_track ==
        Approx(250e3 * (4.2 + 5 + 4.2 + 3.4) + 80e3 * (7.6 * 7.6 + 6 * 6) / 4).epsilon(1e-5));
  CHECK(effects.at(2).lm71.on_one_track ==
        Approx(250e3 * (1 + 0.92 + 0.84 + 0.76) + 80e3 * 14.4 * 14.4 / 40).epsilon(1e-5));
  // Centred, with a load at a giving a (3 L^2 - 4 a^2) / (48 EI).
  const auto under = [](double a) { return a * (1200 - 4 * a * a); };
  const double spread = 600 * 6.8 * 6.8 - std::pow(6.8, 4);
  const double deflection =
      2 * (250e3 * (under(7.6) + under(9.2)) + 80e3 * spread) / (48 * reference_stiffness);
  const Check check = *of_span({"limits.lm71_alpha=1.21", "traffic.maintenance=careful"})
                           .checks.find(Rule::lm71_deflection);
  CHECK(check.value == Approx(1.21 * 1.15707 * deflection).epsilon(1e-4));
  CHECK(check.limit == Approx(20.0 / 600));
}

TEST_CASE(
    "the static load models leave a span unloaded where they would relieve, and load both tracks") {
  const auto sag = [](const std::string& bridge, const std::string& spans) {
    return case_of(bridge, {"bridge.spans_m=" + spans}).mean_bridge.model->effects.at(0).lm71;
  };
  // With one of two spans loaded, a spread load gives 0.703 of the simple deflection, and a central
  // one 0.72. With both loaded it would be under 0.55. On the simple span, SW/0 would give 1.049
  // times LM71's deflection.
  const double simple = sag(span_keys, "20").on_one_track;
  CHECK(sag(span_keys, "[20, 20]").on_one_track / simple == Approx(1.049 * 0.712).margin(0.009));
  const std::string twisting =
      span_keys + "GJ_Nm2 = 2e14\npolar_inertia_kgm2_per_m = 1e5\ntrack_offsets_m = [-2, 2]";
  CHECK(sag(twisting, "20").on_all_tracks == Approx(2 * simple).epsilon(1e-3));
}

TEST_CASE("the reference resonance fails by its acceleration and its deflection") {
  const Appraisal appraisal = of_span({"traffic.maintenance=careful"});
  CHECK(appraisal.verdict == Verdict::fails);
  CHECK_FALSE(appraisal.passing_kmh);
  CHECK(appraisal.checks.all().size() ==
        check_definitions().size() - 10);  // none of twist, vehicles, ends or fatigue
  CHECK(appraisal.governing.utilisation() == Approx(1.00513 * 20.1216 / 3.5).epsilon(0.01));
  CHECK(appraisal.checks.find(Rule::deflection)->utilisation() ==
        Approx(0.0356 * 30).epsilon(0.002));
  CHECK(appraisal.checks.find(Rule::frequency_band_lower)->utilisation() ==
        Approx(1).epsilon(1e-5));
  CHECK(value_of(appraisal, Rule::dynamic_factor) ==
        Approx(1.00513 * appraisal.extremes.at(Effect::moment).value / 6075.2e3).epsilon(1e-3));
}

TEST_CASE("at a crawl the dynamic deflection is the static one") {
  CHECK(value_of(of_span({"traffic.speeds_kmh=2"}), Rule::dynamic_increment) ==
        Approx(1).epsilon(0.004));
}

TEST_CASE("track defects scale every effect, and additional damping adds to the bridge's") {
  const std::string deck = "spans_m = 12\nmass_kg_per_m = 12000\nfirst_frequency_hz = 10\n";
  const Appraisal plain = appraisal_of(case_of(deck, {"traffic.maintenance=standard"}));
  const Appraisal rough =
      appraisal_of(case_of(deck, {"traffic.maintenance=standard", "analysis.track_defects=true"}));
  const double factor = 1 + (56 * std::exp(-1.44) + 25 * std::exp(-0.36)) / 100;
  for (const auto& [effect, most] : plain.extremes) {
    CHECK(rough.extremes.at(effect).value == Approx(factor * most.value));
  }
  CHECK(value_of(plain, Rule::track_defects) == Approx(value_of(rough, Rule::acceleration)));
  CHECK(value_of(plain, Rule::dynamic_factor) == Approx(value_of(rough, Rule::dynamic_factor)));
  CHECK(value_of(plain, Rule::lm71_deflection) == value_of(rough, Rule::lm71_deflection));

  const BridgeCase damped = case_of(deck, {"analysis.additional_damping=true"});
  CHECK(damped.mean_bridge.damping_ratio == Approx(0.01 + 0.01 * 0.13224 / 0.27784));
}

TEST_CASE(
    "refinement finds the reference resonance from a step of 10 km/h, wherever the steps fall") {
  const int from = GENERATE(140, 143, 145, 148);
  const Appraisal appraisal =
      of_span({"traffic.speeds_kmh={ from = " + std::to_string(from) + ", to = 420, step = 10 }",
               "analysis.points_m=[5, 10, 15]"});
  const Extreme& peak = appraisal.extremes.at(Effect::acceleration);
  CHECK(peak.value == Approx(20.26).epsilon(0.002));
  CHECK(peak.crossing.speed_kmh == Approx(260.2).margin(0.3));
  CHECK(appraisal.warnings.empty());
}

TEST_CASE(
    "refinement matches a very fine step on drawn spans, in its peaks and its passing speed") {
  const int index = GENERATE(range(0, 12));
  const double span = 8 + 22 * uniform_draw(3, index, 0);
  const std::vector<std::string> deck{
      "bridge.spans_m=" + std::to_string(span),
      "analysis.points_m=" + std::to_string(0.4 * span),
      "bridge.first_frequency_hz=" + std::to_string((1 + uniform_draw(3, index, 1)) * 100 / span),
      "bridge.damping_percent=" + std::to_string(0.5 + uniform_draw(3, index, 2)),
      "output.effects=governing",
      "traffic.trains=HSLM-A" + std::to_string(1 + index % 10)};
  const auto at_steps = [&](const std::string& step, const std::string& more) {
    std::vector changes = deck;
    changes.insert(changes.end(),
                   {"traffic.speeds_kmh={ from = 150, to = 390, step = " + step + " }", more});
    return appraisal_of(case_of(beam_keys, changes));
  };
  const Appraisal fine = at_steps("0.1", given_speeds);
  const Appraisal refined = at_steps("30", "kind=bridge");
  CAPTURE(deck);
  for (const Effect effect : {Effect::displacement, Effect::acceleration}) {
    CHECK(refined.extremes.at(effect).value ==
          Approx(fine.extremes.at(effect).value).epsilon(0.005));
  }
  CHECK(refined.passing_kmh.value_or(0) == Approx(fine.passing_kmh.value_or(0)).margin(0.5));
}

TEST_CASE("the passing speed is the last before any required check fails") {
  const Study study = case_of(span_keys, {every_ten}).study;
  const std::vector<float> peaks = simulate(study).accelerations;
  const auto failing =
      std::ranges::find_if(peaks, [](float peak) { return peak > 3.5; }) - peaks.begin();
  const std::string plain = "limits.waive='track_defects'";
  CHECK(of_span({every_ten, given_speeds, plain}).passing_kmh == study.speeds_kmh.at(failing - 1));

  const std::string lenient = "limits.waive=['acceleration', 'uplift']";
  CHECK(of_span({every_ten, given_speeds, lenient}).passing_kmh == 305);
  for (const char* effects : {"output.effects=mean", "output.effects=governing"}) {
    CHECK(of_span({every_ten, given_speeds, lenient, effects, "limits.span_over_deflection=900"})
              .passing_kmh == 245);
  }
  CHECK_FALSE(of_span({every_ten, lenient, "limits.lm71_alpha=3"}).passing_kmh);
}

TEST_CASE("twist is held to the limit of each speed") {
  const auto passing = [](const std::string& torsion) {
    return appraisal_of(
               case_of(
                   span_keys +
                       "polar_inertia_kgm2_per_m = 1e4\ntrack_offsets_m = 2\nGJ_Nm2 = " + torsion,
                   {"traffic.speeds_kmh=[100, 150, 210]",
                    "limits.waive=['acceleration', 'deflection', 'uplift']"}))
        .passing_kmh;
  };
  // LM71 twists the track by about 1e7 m / GJ.
  CHECK(passing("2e10") == 210);
  CHECK(passing("6e9") == 150);
  CHECK(passing("3e9") == 100);
}

TEST_CASE("a study in one process is checked at its worst samples") {
  Study study = random_study(30);
  const std::vector<float> peaks = simulate(study).accelerations;
  const auto appraise = [](const Study& own) {
    std::array variants{Variant{{}, own}};
    return bridge::appraise(variants).appraisal;
  };
  const Appraisal of_mean = appraise(study);
  CHECK(value_of(of_mean, Rule::acceleration) == std::ranges::max(peaks));
  study.analysis.examined = Examined::all;
  const Appraisal of_all = appraise(study);
  CHECK(value_of(of_all, Rule::deflection) == Approx(value_of(of_mean, Rule::deflection)));
  CHECK(value_of(of_all, Rule::lm71_deflection) >= value_of(of_mean, Rule::lm71_deflection));
}

TEST_CASE("all twist is held to the limit of the highest speed, whichever crossings are examined") {
  const std::string box =
      "spans_m = 30\nmass_kg_per_m = 30000\nEI_Nm2 = 7.2e10\nGJ_Nm2 = 8e9\n"
      "polar_inertia_kgm2_per_m = 1e5\ntrack_offsets_m = 2\n";
  const auto [factor, change] = GENERATE(table<double, std::string>({
      {1, "output.effects=governing"},
      {1.25, "output.effects=all"},
      {1.25, "analysis.method=direct"},
  }));
  const Appraisal appraisal = appraisal_of(case_of(
      box,
      {"bridge.damping_percent=1.5", "traffic.maintenance=careful", "limits.waive='uplift'", change,
       fmt::format("traffic.speed_factor={}", factor),
       fmt::format("traffic.speeds_kmh=[{}, {}, {}]", 175 / factor, 200 / factor, 250 / factor)}));
  CHECK(value_of(appraisal, Rule::lm71_twist) ==
        Approx(1.75e-3 * (2 + track_gauge / 18) / 2).epsilon(0.01));
  for (const Check& check : appraisal.checks.all()) {
    if (definition_of(check.rule).effect == Effect::twist) CHECK(check.limit == 1.5e-3);
  }
  CHECK(appraisal.passing_kmh == 200 / factor);
}

TEST_CASE("a skew deck and its mirror image twist alike, as on a fine mesh") {
  const std::string deck =
      "mass_kg_per_m = 19000\nEI_Nm2 = 1e11\nGJ_Nm2 = 3e10\nskew_deg = 35\n"
      "polar_inertia_kgm2_per_m = 1.2e5\n";
  const auto twist = [&](const std::vector<std::string>& changes) {
    return value_of(appraisal_of(case_of(deck, changes)), Rule::lm71_twist);
  };
  const double fine = twist({"bridge.spans_m=[21, 29]", "analysis.elements_per_span=200"});
  CHECK(twist({"bridge.spans_m=[21, 29]"}) == Approx(fine).epsilon(0.02));
  CHECK(twist({"bridge.spans_m=[29, 21]"}) == Approx(fine).epsilon(0.02));
}

TEST_CASE("a short span's deflection sets the passing speed, also from the governing crossings") {
  const auto passing = [](const std::string& effects) {
    return *appraisal_of(
                case_of("spans_m = [16, 40]\nmass_kg_per_m = [9000, 25000]\nEI_Nm2 = [3e9, 2e11]\n",
                        {"traffic.trains=HSLM-A10", "traffic.speeds_kmh={from=200, to=280, step=8}",
                         "limits.waive=['acceleration', 'uplift', 'lm71_deflection']",
                         "output.effects=" + effects}))
                .passing_kmh;
  };
  CHECK(passing("all") < 280);
  CHECK(passing("governing") == passing("all"));
}

TEST_CASE("the first frequency is that of bending, also above twisting and with skew") {
  const std::string skew = GENERATE("0", "0.01", "10");
  const std::string torsion = GENERATE("2e9", "8.3e9");  // twisting at 2.9 and 5.8 Hz, or at 5.9
  const std::string beam =
      beam_keys + "first_frequency_hz = 6\ntrack_offsets_m = 1\npolar_inertia_kgm2_per_m = 1.5e5\n";
  const std::vector changes{"bridge.skew_deg=" + skew, "bridge.GJ_Nm2=" + torsion};
  if (skew == "10" && torsion == "2e9") {
    CHECK_THROWS_WITH(case_of(beam, changes), Contains("two modes share the bending"));
    return;
  }
  const BridgeCase input = case_of(beam, changes);
  CAPTURE(skew, torsion);
  CHECK(input.mean_bridge.first_frequency() / two_pi == Approx(6).epsilon(1e-3));
  const double if_square = 20000 * std::pow(6 * 800 / std::numbers::pi, 2);
  CHECK(input.mean_bridge.stiffness() == Approx(if_square).epsilon(skew == "10" ? 0.05 : 1e-3));
}

TEST_CASE("every sample is checked under LM71, also one that no train governs") {
  // At this speed only the second rings. The third has shapes of its own, if it is on springs.
  const std::string support = GENERATE("1e20", "2e9");
  const Files files{{"s.csv",
                     "EI_Nm2,damping_percent,support_stiffness_N_per_m\n4e10,1,1e20\n2.075e10,1,"
                     "1e20\n1.4e10,30," +
                         support}};
  const BridgeCase input =
      case_of(span_keys + "support_stiffness_N_per_m = 1e20\n", {"sampling.file=s.csv"}, files);
  const Task task{0, 3, 0, 1, {4e10, 1, 1e20, 2.075e10, 1, 1e20, 1.4e10, 30, std::stod(support)}};
  const TaskResult result = Simulator(input.study, {}, input.mean_bridge.model).run(task);
  const Check check = *result.examination.checks.find(Rule::lm71_deflection);
  const Appraisal alone =
      of_span({"bridge.EI_Nm2=1.4e10", "bridge.support_stiffness_N_per_m=" + support});
  CHECK(check.crossing.sample == 2);
  CHECK(check.value == Approx(value_of(alone, Rule::lm71_deflection)));
}

TEST_CASE(
    "the first frequency is the one that was asked for, where sway or skew shares the bending") {
  const std::string deck = "spans_m = 20\nmass_kg_per_m = 15000\nfirst_frequency_hz = 6\n";
  const std::string twisting = "GJ_Nm2 = 3e9\npolar_inertia_kgm2_per_m = 1.5e5\n";
  const std::string legs =
      "[bridge.portal]\nleg_mass_kg_per_m = 8000\nleg_height_m = [4, 10]\nleg_EI_Nm2 = [2e10, "
      "2e9]\n";
  for (const std::string& more : {legs, twisting + legs, twisting + "skew_deg = 30\n"}) {
    CAPTURE(more);
    CHECK(case_of(deck + more).mean_bridge.first_frequency() / two_pi == Approx(6).epsilon(1e-3));
  }
}

TEST_CASE("twist sets the same passing speed whichever effects are written") {
  const auto passing = [](const std::string& effects) {
    return appraisal_of(
               case_of("spans_m = 20\nmass_kg_per_m = 15000\nEI_Nm2 = 2e10\nGJ_Nm2 = 1.8e9\n"
                       "polar_inertia_kgm2_per_m = 3e4\ntrack_offsets_m = 2.25\n",
                       {"traffic.speeds_kmh=[150, 200, 260, 280, 300]",
                        "limits.waive=['acceleration', 'uplift']", given_speeds,
                        "limits.lm71_alpha=0.3", "output.effects=" + effects}))
        .passing_kmh;
  };
  CHECK(passing("all") == 150);
  CHECK(passing("governing") == 150);
}
