// Forces, rotations and twists against statics, and against modes that are sines.
#include <hwy/targets.h>
#include <catch2/catch.hpp>

#include <cmath>
#include <numbers>
#include <numeric>

#include "bridge/solvers/effect_bounds.hpp"
#include "bridge/solvers/modal_solver.hpp"
#include "tests/support/cases.hpp"
#include "tests/support/exact_span.hpp"
#include "tests/support/studies.hpp"

using namespace viaduct;
using namespace viaduct::bridge;
using std::numbers::pi;

namespace {

constexpr double load = 200e3;
constexpr double ei = reference_stiffness;

/// One axle at a walk, on a deck so damped that it shows its statics alone.
std::map<Effect, Extreme> under_one_axle(const std::string& bridge,
                                         std::vector<std::string> changes = {}) {
  changes.insert(changes.begin(), {"traffic.trains=axle.csv", "traffic.speeds_kmh=0.5",
                                   "bridge.damping_percent=50", "analysis.modes=1"});
  return appraisal_of(case_of(bridge, changes, {{"axle.csv", "position_m,load_kN\n0,200"}}))
      .extremes;
}

// Even at a walk, the damping adds 5e-4 to a reaction.
Approx near(double value) { return Approx(value).epsilon(1e-3); }

std::vector<std::pair<double, double>> axles_on_span(const Train& train, double travelled) {
  std::vector<std::pair<double, double>> axles;
  for (std::size_t i = 0; i < train.loads.size(); ++i) {
    const double x = travelled - train.positions[i];
    if (x >= 0 && x <= 20) axles.emplace_back(x, train.loads[i]);
  }
  return axles;
}

/// The largest of each effect on the 20 m span, as its static value from the influence line plus
/// the dynamic part of three sines, stepped by the leapfrog rule in steps of 1 cm.
std::map<Effect, double> by_sines(const Train& train, double speed) {
  const double dt = 0.01 / speed;
  std::array<double, 3> q{};
  std::array<double, 3> v{};
  std::map<Effect, double> most;
  const auto keep = [&](Effect effect, double value) {
    most[effect] = std::max(most[effect], std::abs(value));
  };
  for (int step = 0; step * dt < (train.length() + 20) / speed + 0.75; ++step) {
    const auto axles = axles_on_span(train, 0.01 * step);
    std::array<double, 21> moments{};
    std::array<double, 2> reactions{};
    std::array<double, 2> rotations{};
    for (const auto& [x, p] : axles) {
      for (int at = 0; at <= 20; ++at)
        moments[at] += p * std::min<double>(x, at) * (20 - std::max<double>(x, at)) / 20;
      reactions = {reactions[0] + p * (1 - x / 20), reactions[1] + p * x / 20};
      rotations = {rotations[0] + p * x * (20 - x) * (40 - x) / (120 * ei),
                   rotations[1] + p * x * (400 - x * x) / (120 * ei)};
    }
    for (int n = 0; n < 3; ++n) {
      const double k = (n + 1) * pi / 20;
      const double omega = k * k * std::sqrt(ei / reference_mass);
      double force = 0;
      for (const auto& [x, p] : axles) force += p * std::sin(k * x) / (10 * reference_mass);
      const double dynamic = q[n] - force / (omega * omega);
      const double far_end = n % 2 == 0 ? 1 : -1;
      for (int at = 0; at <= 20; ++at) moments[at] += ei * k * k * std::sin(k * at) * dynamic;
      reactions = {reactions[0] + ei * k * k * k * dynamic,
                   reactions[1] + far_end * ei * k * k * k * dynamic};
      rotations = {rotations[0] + k * dynamic, rotations[1] + far_end * k * dynamic};
      const double drag = 0.01 * omega * dt;
      v[n] = (v[n] * (1 - drag) + dt * (force - omega * omega * q[n])) / (1 + drag);
      q[n] += dt * v[n];
    }
    for (const double moment : moments) keep(Effect::moment, moment);
    for (const double reaction : reactions) keep(Effect::reaction, reaction);
    for (const double rotation : rotations) keep(Effect::rotation, rotation);
  }
  return most;
}

}  // namespace

TEST_CASE("with a single mode, the static correction gives a simple span its exact statics") {
  const auto most = under_one_axle(span_keys);
  CHECK(most.at(Effect::moment).value == near(load * 20 / 4));
  CHECK(most.at(Effect::moment).location.x == Approx(10));
  CHECK(most.at(Effect::shear).value == near(load));
  CHECK(most.at(Effect::reaction).value == near(load));
  CHECK(most.at(Effect::sag).value == near(load * 400 / (48 * ei)));
  CHECK(most.at(Effect::rotation).value == near(load * 400 / (9 * std::numbers::sqrt3 * ei)));
  CHECK(most.at(Effect::displacement).value == near(2 * load * 8000 / (std::pow(pi, 4) * ei)));
}

TEST_CASE("continuity, clamping, overhangs, springs and shear have their statics too") {
  // Under the axle at a share s of one of two spans, the moment is P L s (1 - s) (1 - s (1 + s) /
  // 4).
  CHECK(under_one_axle(span_keys, {"bridge.spans_m=[20, 20]"}).at(Effect::moment).value ==
        Approx(0.207427 * load * 20).epsilon(0.002));
  CHECK(under_one_axle(span_keys + "rotational_stiffness_Nm_per_rad = 'rigid'")
            .at(Effect::moment)
            .value == near(4 * load * 20 / 27));
  CHECK(under_one_axle(span_keys + "support_stiffness_N_per_m = 1e8").at(Effect::sag).value ==
        near(load * (400 / (48 * ei) + 0.5 / 1e8 / 20)));
  CHECK(under_one_axle(span_keys + "GA_N = 2e9").at(Effect::sag).value ==
        near(load * (400 / (48 * ei) + 0.25 / 2e9)));

  // The axle leaves by the tip, where it does most.
  const auto tip = under_one_axle(span_keys + "overhangs_m = [0, 7]", {one_way});
  CHECK(tip.at(Effect::moment).value == near(7 * load));
  CHECK(tip.at(Effect::reaction).value == near(load * 27 / 20));
  CHECK(tip.at(Effect::reaction).location.x == 20);
}

TEST_CASE("an axle off the centre twists the track by its torque over GJ") {
  const auto most = under_one_axle(
      span_keys + "GJ_Nm2 = 1.6e10\npolar_inertia_kgm2_per_m = 1e5\ntrack_offsets_m = 2",
      {"analysis.elements_per_span=40"});
  // With the axle 3 m in, the base behind it carries 17/20 of the torque.
  CHECK(most.at(Effect::twist).value == near(1.435 * 2 * load * 0.85 * 3 / 1.6e10));
  CHECK(most.at(Effect::sag).value == near(load * (400 / (48 * ei) + 4 / (4 * 1.6e10))));
}

TEST_CASE("a skew plate's reactions and moments are in equilibrium with the axle") {
  const BridgeCase input = case_of(plate_keys + "skew_deg = 35\ntrack_offsets_m = 2.5");
  const ModalModel& model = *input.mean_bridge.model;
  const OutputChannels& reactions = model.effects.at(3);
  REQUIRE(reactions.effect == Effect::reaction);
  for (const double x : {1.0, 7.3, 18.0}) {
    for (const std::size_t support : {0, 1}) {
      double influence = reactions.corrections[0].value(support, x);
      for (std::size_t m = 0; m < model.modes(); ++m) {
        influence += reactions.modal[support * model.modes() + m] *
                     model.tracks[0].shapes.value(m, x) / std::pow(model.frequencies[m], 2);
      }
      CHECK(influence == Approx(support == 0 ? 1 - x / 20 : x / 20).margin(1e-5));
    }
  }
}

TEST_CASE("moment, reaction and rotation under a train match those of sines and influence lines") {
  const auto [train, speed_kmh] = GENERATE(table<std::string, std::string>(
      {{"HSLM-A1", "259.2"}, {"HSLM-A1", "420"}, {"HSLM-A5", "144"}, {"ICE3", "300"}}));
  const BridgeCase input =
      case_of(span_keys, {"traffic.trains=" + train, "traffic.speeds_kmh=" + speed_kmh,
                          "analysis.elements_per_span=20"});
  const auto most = appraisal_of(input).extremes;
  for (const auto& [effect, value] : by_sines(input.study.trains[0], std::stod(speed_kmh) * kmh)) {
    CAPTURE(train, speed_kmh, definition_of(effect).name);
    CHECK(most.at(effect).value == Approx(value).epsilon(0.002));
  }
}

TEST_CASE("an examined crossing has the sweep's peaks, and its history reaches them") {
  const std::string more = GENERATE("", "support_stiffness_N_per_m = 2e9", "overhangs_m = 1");
  const BridgeCase input =
      case_of(span_keys + more, {"traffic.speeds_kmh=310", "analysis.modes=5"});
  const Peaks swept = simulate(input.study);
  ResponseRecovery recovery(input.study, input.mean_bridge.model, input.study.trains[0]);
  const std::vector<Extreme> extremes = recovery.examine(input.mean_bridge, {0, 0, 310});
  CHECK(extremes[0].value == Approx(swept.displacements[0]).epsilon(1e-4));
  CHECK(extremes[1].value == Approx(swept.accelerations[0]).epsilon(1e-4));

  const History history = recovery.history(input.mean_bridge, {0, 0, 310});
  for (auto extreme = extremes.begin(); const Signal& signal : history.signals) {
    CAPTURE(more, definition_of(signal.effect).name);
    const auto [least, most] = std::ranges::minmax(signal.values);
    // Equal steps pass over the moments when a force jumps.
    CHECK(std::max(-least, most) == Approx(extreme++->value).epsilon(0.02));
    CHECK(
        static_cast<double>(signal.values.size()) * history.time_step ==
        Approx(input.mean_bridge.crossing_seconds(input.study.trains[0], 310 * kmh)).epsilon(1e-3));
  }
}

TEST_CASE("a train that runs backwards meets the deck's mirror image") {
  const auto peak = [](const std::string& spans, bool both) {
    return simulate(case_of(span_keys, {"bridge.spans_m=" + spans, "analysis.modes=4",
                                        both ? "kind=bridge" : one_way})
                        .study)
        .accelerations[0];
  };
  const float forwards = peak("[14, 22]", false);
  const float backwards = peak("[22, 14]", false);
  REQUIRE(forwards != Approx(backwards).epsilon(0.01));
  CHECK(peak("[14, 22]", true) == Approx(std::max(forwards, backwards)).epsilon(1e-4));
  CHECK(peak("[22, 14]", true) == Approx(std::max(forwards, backwards)).epsilon(1e-4));
}

TEST_CASE("axles spread over sleepers give the closed form's peaks for three loads each") {
  const BridgeCase spread =
      case_of("spans_m = 6\nmass_kg_per_m = 7000\nEI_Nm2 = 9.4e8",
              {"traffic.sleeper_spacing_m=0.6", "analysis.points_m=3", "analysis.modes=3"});
  const Train& train = spread.study.trains[0];
  CHECK(train.loads.size() == 150);
  CHECK(std::vector(train.loads.begin(), train.loads.begin() + 3) ==
        std::vector{42.5e3, 85e3, 42.5e3});
  CHECK(train.positions[2] == 1.2);
  CHECK(simulate(spread.study).accelerations[0] ==
        Approx(exact_span_peaks(spread.study).acceleration).epsilon(0.01));
}

TEST_CASE(
    "the ranges along the deck are those of the histories at each place, whatever is skipped") {
  const BridgeCase input =
      case_of(span_keys, {"bridge.spans_m=[14, 22]", "analysis.elements_per_span=20", one_way});
  ResponseRecovery recovery(input.study, input.mean_bridge.model, input.study.trains[0]);
  const std::array speeds_kmh{260.0, 150.0, 330.0, 262.0};
  Profiles profiles;
  for (const double speed_kmh : speeds_kmh)
    recovery.examine(input.mean_bridge, {0, 0, speed_kmh}, &profiles);
  for (const double x : {2.8, 7.0, 25.0, 33.8}) {
    std::map<Effect, std::pair<double, Range>> seen;
    for (const double speed_kmh : speeds_kmh) {
      for (const Signal& signal :
           recovery.history(input.mean_bridge, {0, 0, speed_kmh}, x).signals) {
        const auto [low, high] = std::ranges::minmax(signal.values);
        seen[signal.effect].first = signal.location.x;
        seen[signal.effect].second.widen({low, high});
      }
    }
    for (const auto& [effect, found] : seen) {
      const std::vector<Location>& locations =
          input.mean_bridge.model->channels_of(effect)->locations;
      const Range range = profiles.at(effect).at(
          std::ranges::find(locations, found.first, &Location::x) - locations.begin());
      CAPTURE(x, definition_of(effect).name);
      // A history passes over the resonance peaks and jumps under the axles.
      const double margin = (effect == Effect::shear ? 0.05 : 0.01) * (range.high - range.low);
      CHECK(range.low == Approx(found.second.low).margin(margin));
      CHECK(range.high == Approx(found.second.high).margin(margin));
    }
  }
}

TEST_CASE("one axle's moments along a simple span are a parabola") {
  const BridgeCase input = case_of(span_keys, {"traffic.trains=axle.csv", "traffic.speeds_kmh=0.5"},
                                   {{"axle.csv", "position_m,load_kN\n0,200"}});
  Profiles profiles;
  ResponseRecovery(input.study, input.mean_bridge.model, input.study.trains[0])
      .examine(input.mean_bridge, {0, 0, 0.5}, &profiles);
  for (auto range = profiles.at(Effect::moment).begin();
       const Location& location : input.mean_bridge.model->channels_of(Effect::moment)->locations) {
    CHECK(range++->high ==
          Approx(load * location.x * (20 - location.x) / 20).margin(0.001 * load * 5));
  }
}

TEST_CASE("a sweep of an effect bounds what examining each crossing finds, and closely") {
  const std::string deck =
      span_keys + GENERATE(as<std::string>(), "", "support_stiffness_N_per_m = 4e9\n");
  const Effect effect = GENERATE(Effect::sag, Effect::uplift);
  const BridgeCase input = case_of(deck);
  const BridgeSample& bridge = input.mean_bridge;
  std::vector<double> speeds_kmh(20);
  std::iota(speeds_kmh.begin(), speeds_kmh.end(), 250);
  EffectBounds bounds(input.study);
  const std::vector<double> close =
      bounds.close_bounds(bridge, 0, effect, speeds_kmh, std::vector<double>(speeds_kmh.size()));
  double most = 0;
  double closest = HUGE_VAL;
  for (std::size_t i = 0; i < speeds_kmh.size(); ++i) {
    const Extreme found = bounds.recovery(bridge, 0).examine(bridge, {0, 0, speeds_kmh[i]}, effect);
    const double size = effect == Effect::uplift
                            ? found.value / permanent_reaction(bridge, found.location)
                            : found.value;
    CHECK(close[i] >= size);
    if (size > most) std::tie(most, closest) = std::pair(size, close[i]);
  }
  CHECK(closest < 1.002 * most);
}

TEST_CASE("a sweep finds each effect, its place and its ranges as examining each crossing does") {
  const std::string deck =
      span_keys + GENERATE(as<std::string>(), "", "support_stiffness_N_per_m = 4e9\n",
                           "overhangs_m = 1\nGJ_Nm2 = 3e10\npolar_inertia_kgm2_per_m = 2e5\n"
                           "track_offsets_m = [-2, 2.5]\nskew_deg = 20\n");
  const std::string spans = GENERATE("bridge.spans_m=20", "bridge.spans_m=[14, 22, 17]");
  const auto target = GENERATE(from_range(hwy::SupportedAndGeneratedTargets()));
  CAPTURE(deck, spans, hwy::TargetName(target));
  const BridgeCase input = case_of(deck, {spans});
  const BridgeSample& bridge = input.mean_bridge;
  const std::vector<Effect> effects = bridge.model->all_effects();
  std::vector<double> speeds_kmh(11);
  std::iota(speeds_kmh.begin(), speeds_kmh.end(), GENERATE(90, 265));
  ResponseRecovery recovery(input.study, bridge.model, input.study.trains[0]);
  Profiles swept;
  Profiles examined;
  for (const std::span<const double> batch : batches_of(bridge, speeds_kmh)) {
    hwy::SetSupportedTargetsForTest(target);
    const auto all = recovery.sweep(bridge, 0, batch, effects, &swept);
    hwy::SetSupportedTargetsForTest(0);
    for (const std::vector<Extreme>& found : all) {
      const auto alone = recovery.examine(bridge, found.front().crossing, &examined);
      for (std::size_t i = 0; i < effects.size(); ++i) {
        CAPTURE(definition_of(effects[i]).name, found[i].crossing.speed_kmh);
        CHECK(found[i].value == Approx(alone[i].value).epsilon(1e-4));
        CHECK(found[i].location.x == alone[i].location.x);
        // A beam twists both of its tracks alike, so rounding may prefer either.
        if (effects[i] != Effect::twist) CHECK(found[i].location == alone[i].location);
      }
    }
  }
  for (const auto& [effect, ranges] : swept) {
    const float margin = 1e-4F * largest_size(ranges);
    for (auto other = examined.at(effect).begin(); const auto [low, high] : ranges) {
      CHECK(low == Approx(other->low).margin(margin));
      CHECK(high == Approx(other++->high).margin(margin));
    }
  }
  CHECK(swept.size() == effects.size() - 1);
}

TEST_CASE("a sweep in long steps bounds an effect at each speed, and within a tenth at the worst") {
  const std::string deck =
      span_keys + GENERATE(as<std::string>(), "", "support_stiffness_N_per_m = 4e9\n");
  const std::string spans = GENERATE("bridge.spans_m=20", "bridge.spans_m=[14, 22, 17]");
  const Effect effect = GENERATE(Effect::sag, Effect::uplift);
  const BridgeCase input = case_of(deck, {spans});
  const BridgeSample& bridge = input.mean_bridge;
  std::vector<double> speeds_kmh(speed_lanes);
  for (double next = GENERATE(80, 160); double& speed_kmh : speeds_kmh) speed_kmh = next += 7;
  ResponseRecovery recovery(input.study, bridge.model, input.study.trains[0]);
  const std::vector<double> bounds =
      recovery.quick_bounds(bridge, speeds_kmh, {effect, std::vector<double>(speed_lanes)});
  double most = 0;
  for (std::size_t i = 0; i < speed_lanes; ++i) {
    const double size = severity(bridge, recovery.examine(bridge, {0, 0, speeds_kmh[i]}, effect));
    CAPTURE(deck, spans, definition_of(effect).name, speeds_kmh[i]);
    CHECK(bounds[i] >= size);
    most = std::max(most, size);
  }
  CHECK((std::isinf(bounds.front()) || std::ranges::max(bounds) < 1.1 * most));
}

TEST_CASE("a sweep for one peak agrees with that for both, and its floor changes no higher peak") {
  const std::string deck =
      span_keys + GENERATE(as<std::string>(), "", "support_stiffness_N_per_m = 4e9\n");
  const BridgeCase input =
      case_of(deck, {fmt::format("analysis.modes={}", GENERATE(1, 2, 3, 4)),
                     GENERATE("bridge.damping_percent=0.1", "bridge.damping_percent=2")});
  const auto target = GENERATE(from_range(hwy::SupportedAndGeneratedTargets()));
  CAPTURE(deck, input.mean_bridge.model->modes(), hwy::TargetName(target));
  std::vector<Lane> lanes(21);
  for (std::uint32_t i = 0; i < lanes.size(); ++i) lanes[i] = {0, i, 60 + 15.0 * i};
  const auto peaks_of = [&](Selection selection) {
    Peaks peaks;
    peaks.resize(1, lanes.size());
    hwy::SetSupportedTargetsForTest(target);
    ModalSolver(input.study, Kernels().sweep)
        .solve({&input.mean_bridge, 1}, input.study.trains[0], lanes, peaks, selection);
    hwy::SetSupportedTargetsForTest(0);
    return peaks;
  };
  const Peaks both = peaks_of({});
  const float floor = both.accelerations[10];
  const std::vector<float> displacements = peaks_of({0, 0, HUGE_VALF}).displacements;
  const std::vector<float> accelerations = peaks_of({0, HUGE_VALF, 0}).accelerations;
  const std::vector<float> above_floor = peaks_of({0, HUGE_VALF, floor}).accelerations;
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    constexpr double rounding = 5e-4;  // which a search of the table allows
    CHECK(displacements[i] == Approx(both.displacements[i]).epsilon(rounding));
    CHECK(accelerations[i] == Approx(both.accelerations[i]).epsilon(rounding));
    if (accelerations[i] > 1.001 * floor) CHECK(above_floor[i] == accelerations[i]);
  }
}
