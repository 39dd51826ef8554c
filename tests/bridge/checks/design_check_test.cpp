// The code's static limits, its advice and the design values, each against a hand calculation.
#include <fmt/core.h>
#include <catch2/catch.hpp>

#include <cmath>

#include "bridge/checks/advice.hpp"
#include "bridge/checks/check_evaluator.hpp"
#include "bridge/checks/design_values.hpp"
#include "bridge/model/comfort_chart.hpp"
#include "tests/support/cases.hpp"

using namespace viaduct;
using namespace viaduct::bridge;

namespace {

constexpr double span_ei = 2.075057841e10;
const double phi_of_20_m = 2.16 / (std::sqrt(20) - 0.2) + 0.73;

/// Of LM71 where it gives the most of an influence line that is nowhere negative.
double largest_under_lm71(double from, double to, const auto& line) {
  constexpr double step = 0.01;
  const auto on_deck = [&](double x) { return x < from - 1e-9 || x > to + 1e-9 ? 0 : line(x); };
  double most = 0;
  for (int first = static_cast<int>(from / 0.1) - 48; first * 0.1 < to; ++first) {
    double sum = 0;
    for (int axle = 0; axle < 4; ++axle) sum += 250e3 * on_deck(first * 0.1 + 1.6 * axle);
    for (int i = 0; from + i * step < to; ++i) {
      const double x = from + (i + 0.5) * step;
      if (std::abs(x - first * 0.1 - 2.4) > 3.2) sum += 80e3 * step * on_deck(x);
    }
    most = std::max(most, sum);
  }
  return most;
}

// Of the reference span.
double midspan_sag(double x) {
  x = std::min(x, 20 - x);
  return x * (1200 - 4 * x * x) / (48 * span_ei);
}
double end_slope(double x) { return x * (20 - x) * (40 - x) / (120 * span_ei); }

Check at_rest(const BridgeCase& input, Rule rule) {
  const CheckEvaluator evaluator(input.study, input.mean_bridge);
  REQUIRE(evaluator.can_make(rule));
  return evaluator.of_deck(rule);
}

/// With trains that give these moments everywhere.
DesignValue design_value(const BridgeCase& input, double x, Range of_trains = {}) {
  const std::size_t places = input.mean_bridge.model->channels_of(Effect::moment)->locations.size();
  const std::vector<DesignValue> values = design_values(
      input.study, input.mean_bridge, {{Effect::moment, std::vector(places, of_trains)}});
  return std::ranges::min(values, {}, [=](const DesignValue& one) { return std::abs(one.x - x); });
}

}  // namespace

TEST_CASE("the chart of comfort is read between its spans and its speeds") {
  CHECK(comfort_chart(30, 300) == Approx(1550).epsilon(1e-3));
  CHECK(comfort_chart(10, 80) == 800);
  CHECK(comfort_chart(10, 325) == 1450);
  CHECK(comfort_chart(100, 160) == 600);
  CHECK(comfort_chart(120, 350) == 1695);
}

TEST_CASE("the deflection for comfort takes Φ, one track and no α, against the chart") {
  const BridgeCase input = case_of(span_keys + "track_offsets_m = [0, 0]",
                                   {"traffic.speeds_kmh=360", "limits.lm71_alpha=1.21"});
  const Check check = at_rest(input, Rule::comfort_deflection);
  CHECK(check.value == Approx(phi_of_20_m * largest_under_lm71(0, 20, midspan_sag)).epsilon(1e-3));
  CHECK(check.limit == Approx(20 / (0.7 * 1400)));
  const auto ratio_of = [](const std::string& keys, const char* spans, const char* level) {
    const Check own = at_rest(case_of(span_keys + keys, {"traffic.speeds_kmh=360", spans, level}),
                              Rule::comfort_deflection);
    return 20 / own.limit;
  };
  CHECK(ratio_of("", "bridge.spans_m=[20,20,20]", "limits.comfort_ms2=1") == Approx(0.9 * 1400));
  CHECK(ratio_of("continuous = false", "bridge.spans_m=[20,20,20]", "limits.comfort_ms2=1.3") ==
        Approx(1400 / 1.3));
  CHECK(ratio_of("", "bridge.spans_m=20", "limits.comfort_ms2=2") == Approx(600));
}

TEST_CASE("required comfort permits the speed at which the chart meets the deflection") {
  const std::vector<std::string> keys{"traffic.speeds_kmh={from=150, to=420, step=6}",
                                      "limits.waive=['acceleration', 'deflection', 'uplift']"};
  const auto passing_kmh = [&](const char* choice) {
    return appraisal_of(case_of(span_keys, {keys[0], keys[1], choice, "bridge.deck_depth_m=1",
                                            "bridge.EI_Nm2=1.45e10"}))
        .passing_kmh;
  };
  CHECK(passing_kmh("limits.require_comfort=false") == 420);
  const double ratio =
      20 / (phi_of_20_m * largest_under_lm71(0, 20, midspan_sag) * span_ei / 1.45e10);
  const double speed_kmh = passing_kmh("limits.require_comfort=true").value();
  CHECK(0.7 * comfort_chart(20, speed_kmh / 1.2) <= ratio);
  CHECK(0.7 * comfort_chart(20, (speed_kmh + 6) / 1.2) > ratio);
}

TEST_CASE("a rule outside its range is refused, and says why") {
  CHECK_THROWS_WITH(
      case_of(span_keys, {"limits.require_comfort=true", "traffic.speeds_kmh=450"}),
      Catch::Contains("chart, which ends at spans of 120 m and at a line speed of 350"));
  CHECK_THROWS_WITH(case_of(span_keys, {"limits.edition=2023", "analysis.additional_damping=true"}),
                    Catch::Contains("has withdrawn"));
  CHECK_THROWS_WITH(case_of(span_keys, {"limits.edition=2010"}),
                    Catch::Contains("give 2003 or 2023"));
  CHECK(clause_in(Edition::of_2023, "EN 1990 A2.4.4.2.1") == "EN 1990 A.2.9.4.2.1");
  CHECK(clause_in(Edition::of_2023, "EN 1991-2 6.5.4.5.2") == "EN 1991-2 8.5.4.5.2");
}

TEST_CASE("the limit of L/600 takes α, both tracks, and Φ unless the case says otherwise") {
  const double bare = largest_under_lm71(0, 20, midspan_sag);
  const auto deflection = [](const char* choice) {
    return at_rest(
               case_of(span_keys + "track_offsets_m = [0, 0]", {"limits.lm71_alpha=1.21", choice}),
               Rule::lm71_deflection)
        .value;
  };
  CHECK(deflection("limits.deflection_with_phi=true") ==
        Approx(2 * 1.21 * phi_of_20_m * bare).epsilon(1e-3));
  CHECK(deflection("limits.deflection_with_phi=false") == Approx(2 * 1.21 * bare).epsilon(1e-3));
}

TEST_CASE(
    "a deck's top moves along by its end rotation times its depth, and twice as far at a joint") {
  const std::vector<std::string> keys{"bridge.deck_depth_m=1.8", "limits.lm71_alpha=1.1",
                                      "limits.joint_rotation_rad=0.01"};
  const double angle = 1.1 * largest_under_lm71(0, 20, end_slope);
  const Check alone = at_rest(case_of(span_keys, keys), Rule::end_displacement);
  CHECK(alone.value == Approx(1.8 * angle).epsilon(2e-3));
  CHECK(alone.limit == 0.01);

  const BridgeCase chain = case_of(span_keys + "continuous = false",
                                   {keys[0], keys[1], keys[2], "bridge.spans_m=[20, 20]"});
  const double both =
      1.1 * largest_under_lm71(0, 40, [](double x) { return end_slope(std::abs(x - 20)); });
  CHECK(at_rest(chain, Rule::end_displacement).value == Approx(1.8 * both).epsilon(2e-3));
  CHECK(at_rest(chain, Rule::joint_rotation).value == Approx(phi_of_20_m * both).epsilon(2e-3));
  CHECK(at_rest(chain, Rule::joint_rotation).location->x == 20);
}

TEST_CASE("a deck of unknown depth passes only if any usual depth would") {
  const auto scope_of = [](const char* stiffness) { return case_of(span_keys, {stiffness}).scope; };
  const double depth = 0.01 / largest_under_lm71(0, 20, end_slope);
  CHECK_THAT(scope_of("bridge.EI_Nm2=1.5e10").assumed.back(),
             Catch::Contains(
                 fmt::format("at most {:g} m", std::floor(10 * depth * 1.5e10 / span_ei) / 10)));
  CHECK(scope_of("bridge.EI_Nm2=5e9").not_checked.at(0).name == "end_displacement");
}

TEST_CASE("a deck's end steps by its rotation times the overhang, or by its bearing's spring") {
  const Check lifted = at_rest(case_of(span_keys + "overhangs_m = [0.8, 0]"), Rule::end_step);
  CHECK(lifted.value == Approx(0.8 * largest_under_lm71(0, 20, end_slope)).epsilon(2e-3));
  CHECK(lifted.limit == 2e-3);
  const double reaction = largest_under_lm71(0, 20, [](double x) { return 1 - x / 20; });
  const std::string sprung = span_keys + "support_stiffness_N_per_m = 6e8\n";
  const Check sunk = at_rest(case_of(sprung, {"traffic.speeds_kmh=192"}), Rule::end_step);
  CHECK(sunk.value == Approx(reaction / 6e8).epsilon(2e-3));
  CHECK(sunk.limit == 3e-3);
  // The abutment sinks with its footing, which so makes no step.
  CHECK(at_rest(case_of(sprung + "[bridge.footings]\nfooting_length_m = 4\nfooting_width_m = 8\n"
                                 "footing_mass_kg = 60e3\nsoil_shear_modulus_Pa = 80e6"),
                Rule::end_step)
            .value == Approx(sunk.value).epsilon(1e-4));
}

TEST_CASE("design values add the permanent load to the traffic that governs each sign") {
  const double lm71 = largest_under_lm71(0, 20, [](double x) { return std::min(x, 20 - x) / 2; });
  const double permanent = 20000 * gravity * 50;
  const BridgeCase input = case_of(span_keys, {"limits.lm71_alpha=1.21"});
  const double defects = code_factors(input.study, input.mean_bridge).track_defects;
  const DesignValue value = design_value(input, 10, {-2e6, 5e6});
  CHECK(value.permanent.low == Approx(permanent));
  CHECK(value.total.high == Approx(permanent + 1.21 * phi_of_20_m * lm71).epsilon(1e-3));
  CHECK(value.total.low == Approx(permanent - defects * 2e6));
  CHECK(value.governing(&Range::high) == Traffic::lm71);
  CHECK(value.governing(&Range::low) == Traffic::trains);

  // SW/2 covers the span, takes no α, and stands on one track. So does a train.
  const DesignValue heavy =
      design_value(case_of(span_keys + "track_offsets_m = [0, 0]",
                           {"limits.lm71_alpha=0.83", "traffic.heavy_traffic=true"}),
                   10, {0, 5e6});
  CHECK(heavy.lm71.high == Approx(2 * 0.83 * phi_of_20_m * lm71).epsilon(1e-3));
  CHECK(heavy.sw2.high == Approx(phi_of_20_m * (150e3 * 50 + 0.83 * lm71)).epsilon(1e-3));
  CHECK(heavy.trains.high == Approx(defects * 5e6 + 0.83 * phi_of_20_m * lm71).epsilon(1e-3));
  CHECK(heavy.governing(&Range::high) == Traffic::sw2);

  const DesignValue pier = design_value(case_of(span_keys, {"bridge.spans_m=[20, 20]"}), 20);
  CHECK(pier.permanent.low == Approx(-permanent));
  CHECK(pier.with_sw0.low / pier.lm71.low == Approx(1.235).epsilon(2e-3));
  CHECK(pier.governing(&Range::low) == Traffic::sw0);
}

TEST_CASE("each girder over a pier has its own reaction, and a scenario keeps its own sections") {
  const auto values_of = [](const BridgeCase& input) {
    Profiles still;
    for (const Effect effect : {Effect::moment, Effect::shear, Effect::reaction})
      still[effect].resize(input.mean_bridge.model->channels_of(effect)->locations.size());
    return design_values(input.study, input.mean_bridge, still);
  };
  const auto at = [](std::span<const DesignValue> values, Effect effect, double x, Side side) {
    return *std::ranges::find_if(values, [&](const DesignValue& one) {
      return one.effect == effect && std::abs(one.x - x) < 1e-6 && one.side == side;
    });
  };
  const double weight = 20000 * gravity;
  const auto chain =
      values_of(case_of(span_keys + "continuous = false", {"bridge.spans_m=[10, 20]"}));
  CHECK(at(chain, Effect::reaction, 10, Side::neither).permanent.low == Approx(15 * weight));
  CHECK(at(chain, Effect::reaction, 10, Side::before).permanent.low == Approx(5 * weight));
  CHECK(at(chain, Effect::reaction, 10, Side::after).lm71.high ==
        Approx(phi_of_20_m * largest_under_lm71(0, 20, [](double x) { return 1 - x / 20; }))
            .epsilon(1e-3));

  const BridgeCase given = case_of(span_keys);
  const BridgeCase other =
      case_of(span_keys + "overhangs_m = 1\n[[bridge.masses]]\nx_m = 8.3\nmass_kg = 1e5");
  std::vector<DesignValue> both = values_of(given);
  widen(both, given.study.layout.ends_and_supports, values_of(other),
        other.study.layout.ends_and_supports, 1);
  const double end_shear = 10 * weight + 1e5 * gravity * 12.7 / 20;
  CHECK(at(both, Effect::shear, 0, Side::neither).permanent.high == Approx(end_shear));
  CHECK(at(both, Effect::shear, 7.3, Side::after).permanent.low ==
        Approx(end_shear - 7.3 * weight - 1e5 * gravity));
  CHECK(at(both, Effect::moment, 7.3, Side::before).scenarios[1] == 1);
}

TEST_CASE("annex F's limit is that of the last row and column that a span reaches") {
  CHECK(annex_f_limit(3.5, 10, 1, 15e3) == 6.15);
  CHECK(annex_f_limit(3.5, 12, 2.5, 12e3) == 5.83);
  CHECK(annex_f_limit(5, 22, 1.5, 13e3) == 13.54);
  CHECK_FALSE(annex_f_limit(3.5, 30, 1, 9e3));
  CHECK_FALSE(annex_f_limit(3.5, 8, 1, 20e3));
  CHECK_FALSE(annex_f_limit(3.5, 20, 0.5, 20e3));
  CHECK_FALSE(annex_f_limit(3.5, 4, 4, 20e3));
  CHECK_FALSE(annex_f_limit(3, 20, 1, 20e3));
}

TEST_CASE("the advice follows each way through the code's flow chart") {
  const std::string twisting = "\npolar_inertia_kgm2_per_m = 2e5\nGJ_Nm2 = ";
  const auto [keys, spans, line_kmh, is_needed, words] =
      GENERATE_COPY(table<std::string, std::string, double, bool, std::string>({
          {"first_frequency_hz = 5", "20, 20", 200, false, "continuous"},
          {"first_frequency_hz = 2", "20, 20", 200, true, "comfort"},
          {"first_frequency_hz = 5", "20", 200, false, "in the band of 4 to 10.1 Hz"},
          {"first_frequency_hz = 11", "20", 160, true, "above the band"},
          {"first_frequency_hz = 3.9", "20", 160, false,
           "v/n₀ = 11.4 m is within annex F's limit of 13.54 m"},
          {"first_frequency_hz = 5", "20, 20", 250, true, "not a simple span"},
          {"first_frequency_hz = 4", "45", 300, false, "40 m or more"},
          {"first_frequency_hz = 6", "20", 300, true, "v/n₀ = 13.9 m is over"},
          {"first_frequency_hz = 7", "20", 300, false, "within"},
          {"first_frequency_hz = 7\ncontinuous = false", "20, 20", 300, false, "within"},
          {"first_frequency_hz = 7" + twisting + "6e10", "20", 300, false, "within"},
          {"first_frequency_hz = 7" + twisting + "2e10", "20", 300, true, "torsion, at 7.91 Hz"},
      }));
  const BridgeCase input =
      case_of(beam_keys + keys, {fmt::format("bridge.spans_m=[{}]", spans),
                                 fmt::format("traffic.speeds_kmh={}", 1.2 * line_kmh),
                                 "traffic.maintenance=careful"});
  const Advice advice = advice_on(input.study, input.mean_bridge);
  CHECK_THAT(advice.reason, Catch::Contains(words));
  CHECK(advice.needs_analysis == is_needed);
}
