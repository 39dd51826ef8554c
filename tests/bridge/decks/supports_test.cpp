// Bearings, their reactions under the deck's weight, and the static load models, by hand.
#include <fmt/core.h>
#include <catch2/catch.hpp>

#include <cmath>

#include "tests/support/cases.hpp"

using namespace viaduct;
using namespace viaduct::bridge;

namespace {

const std::string box_keys = span_keys + "GJ_Nm2 = 2e10\npolar_inertia_kgm2_per_m = 1.8e5\n";

std::vector<double> permanent_reactions(const BridgeCase& input) {
  std::vector<double> reactions = input.mean_bridge.model->channels_of(Effect::uplift)->permanent;
  for (double& reaction : reactions) reaction *= input.mean_bridge.mass;
  return reactions;
}

/// Of one effect under LM71, at the spot nearest to x.
Range under_lm71(const BridgeCase& input, Effect effect, double x) {
  const OutputChannels& channels = *input.mean_bridge.model->channels_of(effect);
  return channels.lm71.ranges[nearest_on_line(channels.locations, 0, x)].on_one_track;
}

}  // namespace

TEST_CASE("the permanent reactions of two spans are those of the three-moment equation") {
  const double weight = 20000 * gravity;
  const double moment = weight * (std::pow(12, 3) + std::pow(26, 3)) / (8 * 38);
  const double first = 6 * weight - moment / 12;
  const double last = 13 * weight - moment / 26;
  CHECK_THAT(permanent_reactions(case_of(span_keys, {"bridge.spans_m=[12, 26]"})),
             Catch::Matchers::Approx(std::vector{first, 38 * weight - first - last, last}));
}

TEST_CASE("skew takes weight off the acute bearings, by the torque of a skew beam") {
  // The ends are restrained by m = (w L^2 / 12) / (1 + EI / (GJ t^2)), whose torque is m / t.
  const double t = std::tan(20 * std::numbers::pi / 180);
  const double weight = 20000 * gravity;
  const double torque = weight * 400 / 12 / (1 + 2.075057841e10 / (2e10 * t * t)) / t;
  const double acute = 5 * weight - torque / 4;
  const double obtuse = 5 * weight + torque / 4;
  CHECK_THAT(permanent_reactions(case_of(box_keys + "skew_deg = 20\nbearing_spacing_m = 4")),
             Catch::Matchers::Approx(std::vector{acute, obtuse, obtuse, acute}).epsilon(1e-4));
}

TEST_CASE("a skew plate's bearings carry its weight, and the acute ones less of it") {
  const std::vector<double> reactions = permanent_reactions(case_of(plate_keys + "skew_deg = 30"));
  CHECK(reactions[0] + reactions[1] == Approx(750 * 100 * gravity));
  CHECK(reactions[0] < 0.6 * reactions[1]);
  CHECK(reactions[3] == Approx(reactions[0]));
}

TEST_CASE("a bearing that the permanent load lifts fails the bridge") {
  const Appraisal appraisal = appraisal_of(case_of(span_keys, {"bridge.spans_m=[6, 20]"}));
  CHECK(appraisal.governing.rule == Rule::uplift);
  CHECK(appraisal.governing.limit < 0);
  CHECK(appraisal.verdict == Verdict::fails);
}

TEST_CASE("a stiff deck rocks on two elastic bearings as a rigid body does") {
  const auto [key, spacing] =
      GENERATE(table<std::string, double>({{"", 6}, {"bearing_spacing_m = 4", 4}}));
  const std::vector<double> hz =
      frequencies_of(case_of(box_keys + "support_stiffness_N_per_m = 1e8\n" + key,
                             {"bridge.GJ_Nm2=1e14", "bridge.EI_Nm2=5e13", "analysis.modes=3"}));
  const double rocking = std::sqrt(2 * 1e8 * spacing * spacing / 4 / (20 * 1.8e5)) / two_pi;
  CHECK(hz[spacing == 6 ? 1 : 0] == Approx(rocking).epsilon(1e-3));
}

TEST_CASE("SW/0 governs the moment over the pier of two spans of 20 m, and not of 30 m") {
  // The influence line of that moment is a (L^2 - a^2) / (4 L^2), at a from either end.
  const auto under_sw0 = [](double span) {
    const auto area = [=](double a) {
      return a * a * (2 * span * span - a * a) / (16 * span * span);
    };
    return 2 * 133e3 * (area(span - 2.65) - area(span - 17.65));
  };
  const auto hogging = [](double span) {
    return -under_lm71(case_of(span_keys, {fmt::format("bridge.spans_m=[{0}, {0}]", span)}),
                       Effect::moment, span)
                .low;
  };
  CHECK(hogging(20) == Approx(under_sw0(20)).epsilon(1e-3));
  CHECK(hogging(30) == Approx(under_sw0(30) / 0.952).epsilon(2e-3));
}

TEST_CASE("LM71 twists a central track as it would one that lay an 18th of the gauge aside") {
  const auto twist = [](double offset) {
    return case_of(box_keys + fmt::format("track_offsets_m = {}", offset),
                   {"analysis.elements_per_span=40"})
        .mean_bridge.model->channels_of(Effect::twist)
        ->lm71.on_one_track;
  };
  const double eccentricity = track_gauge / 18;
  CHECK(twist(0) / twist(2) == Approx(eccentricity / (2 + eccentricity)).epsilon(1e-3));
}
