// Vehicles on a deck, by the modal method and by the direct one.
#include <catch2/catch.hpp>

#include <fmt/format.h>

#include <cmath>
#include <random>

#include "bridge/decks/bands.hpp"
#include "bridge/decks/beam.hpp"
#include "bridge/model/track_layer.hpp"
#include "bridge/solvers/replay.hpp"
#include "tests/support/cases.hpp"
#include "tests/support/coupled_span.hpp"

using namespace viaduct;
using namespace viaduct::bridge;

namespace {

const std::string light_span =
    "spans_m = 20\nmass_kg_per_m = 6000\nEI_Nm2 = 7e9\n[analysis]\nmodes = 3\npoints_m = 10\n";

std::string train_of(const std::string& keys) {
  return "traffic.trains={vehicles=[{" + keys + "}]}";
}

std::string masses(int count, double mass, double stiffness, double damping, double pitch = 18) {
  return train_of(fmt::format(
      "type='sprung_mass',count={},pitch_m={},mass_kg={},stiffness_N_per_m={},damping_Ns_per_m={}",
      count, pitch, mass, stiffness, damping));
}

std::string coaches(int count) {
  return train_of(fmt::format(
      "type='articulated',coaches={},bogie_centres_m=17.375,wheelbase_m=2.5,body_mass_kg=47800,"
      "body_pitch_inertia_kgm2=1957888,bogie_mass_kg=3500,bogie_pitch_inertia_kgm2=1715,"
      "wheelset_mass_kg=1800,primary_stiffness_N_per_m=2.4e6,primary_damping_Ns_per_m=20e3,"
      "secondary_stiffness_N_per_m=0.7e6,secondary_damping_Ns_per_m=40e3",
      count));
}

void check_close(const RoutePeaks& found, const RoutePeaks& expected, double unloading = 0.03) {
  CHECK(found.displacement == Approx(expected.displacement).epsilon(0.003));
  CHECK(found.acceleration == Approx(expected.acceleration).epsilon(0.015));
  CHECK(found.vehicle_acceleration == Approx(expected.vehicle_acceleration).epsilon(0.005));
  CHECK(found.wheel_unloading == Approx(expected.wheel_unloading).epsilon(unloading));
}

/// The worst differences from moving loads, in displacement and in acceleration, of very soft
/// vehicles on so many drawn decks.
std::array<double, 2> soft_errors(unsigned decks) {
  std::array<double, 2> worst{};
  for (unsigned seed = 0; seed < decks; ++seed) {
    std::mt19937 random(seed);
    const auto between = [&](double low, double high) {
      return std::lerp(low, high, static_cast<double>(random()) / std::mt19937::max());
    };
    const double span = between(5, 40);
    const double hz = between(lowest_usual_frequency_hz(span), highest_usual_frequency_hz(span));
    const double stiffness = 1e4 * std::pow(2 * hz * span * span / std::numbers::pi, 2);
    const unsigned spans = seed % 5 < 2 ? 2 : 1;
    std::string deck = fmt::format("spans_m = [{}]\nmass_kg_per_m = 1e4\nEI_Nm2 = {}\n",
                                   fmt::join(std::vector(spans, span), ","), stiffness);
    if (seed % 4 == 0)
      deck += fmt::format("support_stiffness_N_per_m = {}",
                          between(300, 3000) * stiffness / std::pow(span, 3));
    const Peaks peaks = peaks_of(case_of(
        deck, {masses(10, 17'000, 1, 0, between(3, 27)),
               fmt::format("analysis.modes={}", spans * (1 + seed % 3)),
               "traffic.speeds_kmh={from=144,to=420,count=24}", "output.effects=governing"}));
    for (std::size_t i = 0; i < peaks.cells; ++i) {
      worst[0] = std::max(
          worst[0], std::abs(peaks.displacements[i] / peaks.details[i].plain_displacement - 1.0));
      worst[1] = std::max(
          worst[1], std::abs(peaks.accelerations[i] / peaks.details[i].plain_acceleration - 1.0));
    }
  }
  return worst;
}

}  // namespace

// The displacements are those of D. Cantero's VBI-2D.
TEST_CASE("a sprung mass gives the published peaks, also over a ramp") {
  const auto [ramp_mm, damping, displacement] = GENERATE(table<double, double, double>(
      {{0, 0, 0.418545e-3}, {10, 0, 0.467210e-3}, {10, 400e3, 0.462597e-3}}));
  const RoutePeaks peaks = first_peaks(case_of(
      "spans_m = 25\nmass_kg_per_m = 18358\nEI_Nm2 = 4.86535e10\n[analysis]\nmodes = 10\npoints_m "
      "= 12.5",
      {"bridge.damping_percent=0", masses(1, 5750, 1595e3, damping), "traffic.speeds_kmh=90",
       "track.profile=ramp.csv", one_way},
      {{"ramp.csv", fmt::format("x_m,level_mm\n0,0\n8.33333,0\n12.5,{0}\n50,{0}", ramp_mm)}}));
  CHECK(peaks.displacement == Approx(displacement).epsilon(0.003));
  if (ramp_mm == 0) CHECK(peaks.vehicle_acceleration == Approx(0.0301).epsilon(0.005));
}

TEST_CASE("four sprung masses give the peaks of an adaptive solver") {
  const std::string method = GENERATE("analysis.method=modal", "analysis.method=direct");
  const RoutePeaks peaks = first_peaks(
      case_of(light_span, {method, masses(4, 15'000, 2e6, 30e3), "traffic.speeds_kmh=270"}));
  CHECK(peaks.displacement == Approx(0.0122839).epsilon(0.001));
  CHECK(peaks.acceleration == Approx(7.38549).epsilon(0.01));
  CHECK(peaks.vehicle_acceleration == Approx(1.69805).epsilon(0.001));
}

TEST_CASE("a car and an articulated train match Runge and Kutta's rule, on a wavy track too") {
  const auto [count, height] = GENERATE(table<int, double>({{1, 0}, {3, 0}, {1, 1e-3}, {2, 1e-3}}));
  std::string profile = "x_m,level_mm\n";
  for (int i = -2400; i < 800; ++i)
    profile += fmt::format("{},{}\n", i / 4.0, 1000 * height * std::sin(i / 8.0));
  const RoutePeaks expected = coupled_span(count, 75, height);
  for (const char* method : {"analysis.method=modal", "analysis.method=direct"}) {
    CAPTURE(count, height, method);
    check_close(first_peaks(case_of(light_span,
                                    {method, coaches(count), "traffic.speeds_kmh=270",
                                     "track.profile=waves.csv", one_way},
                                    {{"waves.csv", profile}})),
                expected);
  }
}

TEST_CASE("very soft suspension gives the answer of moving loads, on every kind of deck") {
  const std::string deck = GENERATE_COPY(values<std::string>(
      {span_keys, span_keys + "support_stiffness_N_per_m = 4e9\noverhangs_m = 0.5",
       plate_keys + "skew_deg = 20\ntrack_offsets_m = [-2, 2]\n[analysis]\nmodes = 9",
       "spans_m = [20, 28, 20]\nmass_kg_per_m = 20000\nEI_Nm2 = 2e10",
       "spans_m = 6\nmass_kg_per_m = 7000\nEI_Nm2 = 9.4e8",
       span_keys + "portal = { leg_height_m = 6, leg_EI_Nm2 = 8e9, leg_mass_kg_per_m = 11000 }"}));
  const BridgeCase input =
      case_of(deck, {masses(8, 17'000, 1, 0), "traffic.speeds_kmh=[150, 259, 400]",
                     "traffic.both_directions=true"});
  const Peaks peaks = peaks_of(input);
  for (std::size_t i = 0; i < peaks.cells; ++i) {
    CAPTURE(deck, i);
    CHECK(peaks.displacements[i] == Approx(peaks.details[i].plain_displacement).epsilon(0.001));
    CHECK(peaks.accelerations[i] == Approx(peaks.details[i].plain_acceleration).epsilon(0.01));
  }
}

TEST_CASE("very soft suspension gives the answer of moving loads, on any span at any speed") {
  const auto [displacement, acceleration] = soft_errors(30);
  CHECK(displacement < 0.001);
  CHECK(acceleration < 0.01);
}

TEST_CASE("the worst errors of very soft suspension", "[.][survey]") {
  const auto [displacement, acceleration] = soft_errors(1000);
  fmt::print("vehicles: {:.2f} % and {:.2f} %\n", 100 * displacement, 100 * acceleration);
  CHECK(acceleration < 0.015);
}

TEST_CASE("both methods agree on uneven track, with a layer or without, in both directions") {
  const std::string layer = GENERATE("track.layer=false", "track.layer=true");
  const auto peaks_by = [&](const char* method) {
    return first_peaks(
        case_of(light_span,
                {method, layer, coaches(2), "traffic.speeds_kmh=270", "track.irregularity=FRA6",
                 "traffic.both_directions=true", "traffic.load_factor=1.2", "sampling.samples=1"}));
  };
  check_close(peaks_by("analysis.method=modal"), peaks_by("analysis.method=direct"));
}

TEST_CASE("a layer leads a load smoothly onto an end that moves, by both methods") {
  const auto acceleration = [](const char* method) {
    return first_peaks(
               case_of(light_span, {method, coaches(1), "track.layer=true", "analysis.modes=8",
                                    "bridge.support_stiffness_N_per_m=1e9"}))
        .acceleration;
  };
  CHECK(acceleration("analysis.method=direct") ==
        Approx(acceleration("analysis.method=modal")).epsilon(0.02));
}

TEST_CASE("a layer is as stiff as its rails on two hundred sleepers") {
  const BridgeCase input = case_of(span_keys, {coaches(1), "track.layer=true"});
  const double sleeper = 1 / (1 / 1.3e8 + 1 / 2.755e8);
  Structure rails;
  for (int i = 0; i <= 200; ++i) {
    rails.supports.push_back({0.6 * i, sleeper, 0, {}});
    if (i > 0)
      rails.stretches.push_back({0.6 * (i - 1), 0.6 * i, {.bending = 1.32e7, .mass = 121}});
  }
  const Mesh mesh = mesh_beam(rails, 1, 4);
  Weights load;
  add_deflection(mesh, {}, 60.15, 1, load);
  std::vector<double> deflections(mesh.unknowns);
  for (const auto& [unknown, weight] : load) deflections[unknown] += weight;
  Bands(mesh).deflect(deflections);
  const TrackLayer layer(input.study.mean);
  // A bed smears the sleepers out, which matters by about a hundredth.
  CHECK(layer.bed.stiffness == Approx(1 / weighted_sum(load, deflections)).epsilon(0.02));

  const std::vector<LoadShare> shares = layer.spread();
  for (const auto [shift, share] : shares) {
    Weights there;
    add_deflection(mesh, {}, 60.15 + shift, sleeper / 0.6 * (shares[1].shift - shares[0].shift),
                   there);
    CHECK(share == Approx(weighted_sum(there, deflections)).margin(0.004));
  }
}

TEST_CASE("the energy left in a deck and a vehicle is the work of driving it") {
  constexpr double mass = 15'000;
  constexpr double stiffness = 2e6;
  constexpr double speed = 75;
  const BridgeCase input = case_of(
      light_span, {masses(1, mass, stiffness, 0), "analysis.modes=1", "bridge.damping_percent=0",
                   "traffic.speeds_kmh=270", "analysis.time_step_s=2e-4"});
  const History history = history_of(input.study, input.mean_bridge, {0, 0, 270});
  const std::vector<float>& u = history.of(Effect::displacement).values;
  const std::vector<float>& in_body = history.series.front().values;
  const double modal_stiffness = 60'000 * std::pow(input.mean_bridge.first_frequency(), 2);
  const double wave = std::numbers::pi / 20;
  double work = 0;
  std::size_t row = 0;
  for (double x = 0; (x = speed * history.time_step * static_cast<double>(++row)) < 20;) {
    const double modal_force =
        60'000 * history.of(Effect::acceleration).values[row] + modal_stiffness * u[row];
    const double contact =
        mass * (9.81 + std::copysign(in_body[row], modal_force - mass * 9.81 * std::sin(wave * x)));
    work -= contact * u[row] * wave * std::cos(wave * x) * speed * history.time_step;
  }
  const double amplitude = std::ranges::max(std::span(u).subspan(row));
  const double spring_force = mass * std::ranges::max(std::span(in_body).subspan(row));
  CHECK(modal_stiffness * amplitude * amplitude / 2 + spring_force * spring_force / stiffness / 2 ==
        Approx(work).epsilon(0.003));
}

TEST_CASE("halving the step quarters the error of a crossing by vehicles") {
  const std::string method = GENERATE("analysis.method=modal", "analysis.method=direct");
  const auto in_body = [&](double step) {
    const BridgeCase input =
        case_of(light_span, {method, masses(1, 15'000, 2e6, 30e3), "traffic.speeds_kmh=270",
                             fmt::format("analysis.time_step_s={}", step)});
    return history_of(input.study, input.mean_bridge, {0, 0, 270}).series.front().values;
  };
  CAPTURE(method);
  // Over the deck alone: the damper's force jumps as the wheel leaves it.
  CHECK(order_of(in_body(8e-4), in_body(4e-4), in_body(2e-4), 300) == Approx(2).margin(0.15));
}

TEST_CASE("a crossing's peaks do not depend on the lanes beside it") {
  std::vector<std::string> changes{
      "traffic.trains=Manchester", "track.irregularity=german_high", "sampling.samples=20",
      "bridge.mass_kg_per_m={distribution='lognormal',mean=6000,cov=0.2}",
      "traffic.speeds_kmh=[150,155,300]"};
  const Peaks many = peaks_of(case_of(light_span, changes));
  changes.insert(changes.end(), {"sampling.samples=2", "traffic.speeds_kmh=155"});
  const Peaks few = peaks_of(case_of(light_span, changes));
  CHECK(few.accelerations[1] == many.accelerations[many.index(1, 1)]);
  CHECK(few.details[1].wheel_unloading == many.details[many.index(1, 1)].wheel_unloading);
  CHECK(few.details[1].vehicle_acceleration == many.details[many.index(1, 1)].vehicle_acceleration);
}

TEST_CASE("examining a crossing by vehicles gives its peaks, and the forces of its loads") {
  const std::vector<std::string> soft{masses(6, 17'000, 1, 0), "traffic.load_factor=1.3"};
  const Appraisal riding = appraisal_of(case_of(span_keys, soft));
  const Appraisal plain = appraisal_of(
      case_of(span_keys,
              {"traffic.load_factor=1.3",
               "traffic.trains={type='regular',coaches=5,coach_length_m=18,axle_load_kN=166.77}"}));
  for (const auto& [effect, most] : plain.extremes) {
    CAPTURE(definition_of(effect).name);
    CHECK(riding.extremes.at(effect).value == Approx(most.value).epsilon(0.01));
  }
  const BridgeCase input = case_of(light_span, {coaches(2), "track.irregularity=FRA5",
                                                "track.layer=true", "sampling.samples=1"});
  const Checks checks = appraisal_of(input).checks;
  CHECK(checks.find(Rule::track_defects)->value == checks.find(Rule::acceleration)->value);
  const History history = history_of(input.study, input.mean_bridge, {0, 0, 259.2});
  const auto [low, high] = std::ranges::minmax(history.of(Effect::acceleration).values);
  CHECK(std::max(-low, high) == Approx(first_peaks(input).acceleration).epsilon(1e-4));
  CHECK(std::ranges::max(series(history, "wheel_unloading")) == first_peaks(input).wheel_unloading);
}
