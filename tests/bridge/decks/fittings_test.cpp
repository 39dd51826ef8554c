// Hinges, joints, point masses and footings, against closed forms and against separate decks.
#include <fmt/core.h>
#include <catch2/catch.hpp>

#include <algorithm>
#include <cmath>
#include <complex>

#include "bridge/model/soil.hpp"
#include "tests/support/cases.hpp"

using namespace viaduct;
using namespace viaduct::bridge;

namespace {

constexpr double deck_ei = 2.075057841e10, deck_mass = 20000;

const std::string footing_keys =
    "[bridge.footings]\nfooting_length_m = 4\nfooting_width_m = 8\nfooting_mass_kg = 60e3\n"
    "soil_shear_modulus_Pa = 80e6\nsoil_density_kg_per_m3 = 2000\n";
const Footing footing = footing_on({80e6, 0.3, 2000}, {4, 8, 0, 60e3}, true);

/// Of the one span, at a circular frequency that may be complex: the symmetric mode's equation, for
/// ends whose dynamic stiffness is k.
std::complex<double> on_springs(std::complex<double> omega, std::complex<double> k) {
  const std::complex<double> beta = std::sqrt(omega * std::sqrt(deck_mass / deck_ei));
  return deck_ei * std::pow(beta, 3) * (std::tan(10.0 * beta) + std::tanh(10.0 * beta)) / k - 2.0;
}

/// By the secant method.
std::complex<double> root_near(std::complex<double> guess, const auto& equation) {
  for (std::complex<double> last = 0.99 * guess; std::abs(guess - last) > 1e-10;)
    last = std::exchange(
        guess, guess - equation(guess) * (guess - last) / (equation(guess) - equation(last)));
  return guess;
}

double permanent_at(const BridgeCase& input, Effect effect, double x) {
  const OutputChannels& channels = *input.mean_bridge.model->channels_of(effect);
  return input.mean_bridge.mass * channels.permanent[nearest_on_line(channels.locations, 0, x)];
}

}  // namespace

TEST_CASE("a seven-span girder with six hinges has the published frequency") {
  const BridgeCase girder = case_of(
      "spans_m = [22.2, 28.4, 28.4, 28.4, 28.4, 28.4, 22.2]\nEI_Nm2 = 1.4063e10\n"
      "mass_kg_per_m = 5376.7\nhinges_m = [16, 56.8, 72.8, 113.6, 129.6, 170.4]");
  CHECK(frequencies_of(girder)[0] == Approx(2.380).margin(5e-4));
  // It is statically determinate: the suspended span of 16 m hangs on a cantilever of 6.2 m.
  const double weight = 5376.7 * gravity;
  CHECK(permanent_at(girder, Effect::reaction, 0) == Approx(8 * weight));
  CHECK(permanent_at(girder, Effect::moment, 22.2) == Approx(-weight * 6.2 * (8 + 3.1)));
  CHECK(permanent_at(girder, Effect::moment, 16) == Approx(0).margin(1));
  CHECK(code_factors(girder.study, girder.mean_bridge).shortest_length == Approx(16));
}

TEST_CASE("a hinge in the middle of a clamped span makes two cantilevers") {
  const std::string keys =
      GENERATE(std::string(span_keys),
               "model = 'plate'\nspans_m = 20\nwidth_m = 8\nthickness_m = 1\npoisson = 0\n"
               "density_kg_per_m3 = 2500\nGA_N = 'rigid'\nE_Pa = 3.1125867615e10\n");
  const std::string clamped = keys + "rotational_stiffness_Nm_per_rad = 'rigid'\n";
  const double cantilever = std::pow(1.875104 / 10, 2) * std::sqrt(deck_ei / deck_mass) / two_pi;
  CHECK(frequencies_of(case_of(clamped + "hinges_m = 10"))[0] == Approx(cantilever).epsilon(1e-4));
  const std::vector<double> apart = frequencies_of(case_of(clamped + "joints_m = 10"));
  CHECK(apart[0] == Approx(cantilever).epsilon(1e-4));
  CHECK(apart[1] == Approx(cantilever).epsilon(1e-4));
}

TEST_CASE("a chain of decks has the modes and the peaks of its decks alone") {
  const std::string keys = GENERATE(
      std::string(span_keys), span_keys + "support_stiffness_N_per_m = 4e9\n",
      span_keys +
          "GJ_Nm2 = 2e10\npolar_inertia_kgm2_per_m = 1.8e5\nskew_deg = 20\ntrack_offsets_m = 1.5\n",
      plate_keys + "added_mass_kg_per_m = 1000\n");
  const std::string spans = GENERATE("12, 17", "17, 17");
  CAPTURE(keys, spans);
  const std::vector<std::string> thick{keys.starts_with("model") ? "bridge.thickness_m=1"
                                                                 : "analysis.screening=true"};
  const auto with_spans = [&](const std::string& own, const std::string& more = {}) {
    return case_of(keys + more, {thick[0], fmt::format("bridge.spans_m=[{}]", own)});
  };
  const BridgeCase chain = with_spans(spans, "continuous = false");
  const BridgeCase first = with_spans(spans.substr(0, 2));
  const BridgeCase second = with_spans("17");
  std::vector<double> alone = frequencies_of(first);
  std::ranges::copy(frequencies_of(second), std::back_inserter(alone));
  std::ranges::sort(alone);
  CHECK_THAT(frequencies_of(chain), Catch::Matchers::Approx(alone).epsilon(2e-3));
  CHECK(peaks_of(chain).accelerations[0] ==
        Approx(std::max(peaks_of(first).accelerations[0], peaks_of(second).accelerations[0]))
            .epsilon(0.02));
  CHECK(code_factors(chain.study, chain.mean_bridge).track_defects ==
        Approx(code_factors(first.study, first.mean_bridge).track_defects).epsilon(1e-3));
  const auto lightest_bearing = [](const BridgeCase& input) {
    return input.mean_bridge.mass *
           std::ranges::min(input.mean_bridge.model->channels_of(Effect::uplift)->permanent);
  };
  CHECK(lightest_bearing(chain) ==
        Approx(std::min(lightest_bearing(first), lightest_bearing(second))).epsilon(0.01));
}

TEST_CASE("a short stiff deck in a chain keeps its three modes, however high they lie") {
  const std::vector<double> hz =
      frequencies_of(case_of(span_keys + "joints_m = 20", {"bridge.spans_m=[20, 7]"}));
  const double ratio = std::pow(20.0 / 7, 2);
  CHECK_THAT(
      hz, Catch::Matchers::Approx(std::vector<double>{4, 16, 4 * ratio, 36, 16 * ratio, 36 * ratio})
              .epsilon(1e-4));
}

TEST_CASE("each mode of a chain of equal spans lies on one span") {
  const BridgeCase chain =
      case_of(span_keys + "continuous = false", {"bridge.spans_m=[20, 20, 20]"});
  const Curves& shapes = chain.mean_bridge.model->tracks[0].shapes;
  for (const std::size_t mode : {0, 1, 2}) {
    for (const std::size_t span : {0, 1, 2})
      CHECK(shapes.value(mode, 10.0 + 20.0 * span) ==
            Approx(mode == span ? std::sqrt(0.1) : 0).margin(1e-5));
  }
}

TEST_CASE("a mass at midspan lowers the frequency as the exact equation says, and has its weight") {
  constexpr double point = 150e3;
  const BridgeCase input = case_of(span_keys + "[[bridge.masses]]\nx_m = 10\nmass_kg = 150e3");
  const auto equation = [](std::complex<double> omega) {
    const std::complex<double> half = 10.0 * std::sqrt(omega * std::sqrt(deck_mass / deck_ei));
    return point / (20 * deck_mass) * half * (std::tan(half) - std::tanh(half)) - 2.0;
  };
  CHECK(input.mean_bridge.frequency(0) == Approx(root_near(19, equation).real()).epsilon(1e-5));
  CHECK(frequencies_of(input)[1] == Approx(16).epsilon(1e-4));
  const OutputChannels& shears = *input.mean_bridge.model->channels_of(Effect::shear);
  const std::size_t before = nearest_on_line(shears.locations, 0, 10);
  const std::size_t modes = input.mean_bridge.model->modes();
  CHECK(deck_mass * shears.permanent[before] == Approx(gravity * point / 2));
  CHECK(deck_mass * shears.permanent[before + 1] == Approx(-gravity * point / 2));
  CHECK(shears.modal[(before + 1) * modes] == Approx(-shears.modal[before * modes]));
  CHECK(permanent_at(input, Effect::moment, 10) == Approx(gravity * (deck_mass * 50 + point * 5)));
}

TEST_CASE("a mass beside a plate's centre line loads the bearings by the lever rule") {
  const BridgeCase input =
      case_of(plate_keys +
              "bearing_spacing_m = 8\n[[bridge.masses]]\nx_m = 10\noffset_m = 2\nmass_kg = 40e3");
  const std::vector<double>& reactions =
      input.mean_bridge.model->channels_of(Effect::uplift)->permanent;
  CHECK(input.mean_bridge.mass * reactions[0] == Approx(gravity * (150e3 / 4 + 20e3 * 0.25)));
  CHECK(input.mean_bridge.mass * reactions[1] == Approx(gravity * (150e3 / 4 + 20e3 * 0.75)));
}

TEST_CASE("a footing has the springs and dashpots of Pais and Kausel") {
  CHECK(footing.vertical.stiffness == Approx(1.557e9).epsilon(1e-3));
  CHECK(footing.vertical.dashpot == Approx(2.395e7).epsilon(1e-3));
  CHECK(footing.pitch.stiffness == Approx(6.583e9).epsilon(1e-3));
  // By hand, with B = 2, r = 2 and D = 1.
  const Footing buried = footing_on({80e6, 0.3, 2000}, {4, 8, 1, 60e3}, true);
  CHECK(buried.vertical.stiffness == Approx(1.557e9 * 1.2154).epsilon(1e-3));
  CHECK(buried.along.stiffness == Approx(1.3055e9 * 1.4461).epsilon(1e-3));
  CHECK(buried.roll.stiffness == Approx(1.8246e10 * 1.5245).epsilon(1e-3));
  CHECK(buried.along.dashpot == Approx(1.6e6 * (8 + 2 + 1.8708 * 4)).epsilon(1e-3));
  CHECK(footing_on({80e6, 0.3, 2000}, {4, 8, 1, 60e3}, false).vertical.dashpot == 0);
}

TEST_CASE("a span on footings has the frequency and the damping of its exact complex mode") {
  const auto [keys, hysteresis, radiates] =
      GENERATE(table<std::string, double, bool>({{"", 0, false},
                                                 {"soil_damping_percent = 4", 0.04, false},
                                                 {"radiation_damping = true", 0, true}}));
  const BridgeSample bridge =
      case_of(span_keys + footing_keys + keys, {"bridge.damping_percent=0"}).mean_bridge;
  const std::complex<double> exact =
      root_near(24, [&, loss = 2 * hysteresis, dashpot = radiates ? footing.vertical.dashpot : 0](
                        std::complex<double> omega) {
        using namespace std::complex_literals;
        return on_springs(omega, footing.vertical.stiffness * (1.0 + 1i * loss) +
                                     1i * omega * dashpot - 60e3 * omega * omega);
      });
  // The dashpots also stiffen the supports a little, which the undamped mode leaves out.
  CHECK(bridge.frequency(0) == Approx(exact.real()).epsilon(radiates ? 6e-3 : 3e-4));
  CHECK(bridge.damping_of(0) == Approx(exact.imag() / exact.real()).epsilon(0.03).margin(1e-9));
}

TEST_CASE(
    "where dashpots couple two modes, the first resonates at least as high as the exact span") {
  const BridgeSample bridge =
      case_of(span_keys + footing_keys + "radiation_damping = true",
              {"bridge.footings.footing_mass_kg=1e6", "bridge.footings.soil_shear_modulus_Pa=40e6",
               "bridge.damping_percent=0"})
          .mean_bridge;
  const SoilSpring soil = footing_on({40e6, 0.3, 2000}, {4, 8, 0, 1e6}, true).vertical;
  // The steady acceleration at midspan under a unit load that is spread evenly.
  double exact = 0;
  for (int i = 100; i < 600; ++i) {
    const double omega = i / 10.0;
    const std::complex<double> k(soil.stiffness - 1e6 * omega * omega, omega * soil.dashpot);
    const double half = 10 * std::sqrt(omega * std::sqrt(deck_mass / deck_ei));
    exact = std::max(
        exact, std::abs((1 / std::cos(half) + 1 / std::cosh(half)) / on_springs(omega, k) + 1.0) /
                   deck_mass);
  }
  const Curves& shapes = bridge.model->tracks[0].shapes;
  double load = 0;
  for (const double value : shapes.values_along(0, 0.05, 0.1, 200)) load += 0.1 * value;
  const double ours = load * shapes.value(0, 10) / bridge.mass / (2 * bridge.damping_of(0));
  CHECK(ours > 0.97 * exact);
  CHECK(ours < 1.25 * exact);
}

TEST_CASE("soil with less damping than the deck lowers each mode's by its share") {
  const BridgeSample dry =
      case_of(span_keys + footing_keys + "soil_damping_percent = 0").mean_bridge;
  const BridgeSample wet =
      case_of(span_keys + footing_keys + "soil_damping_percent = 2").mean_bridge;
  CHECK(dry.damping_of(0) < 0.0096);
  CHECK(dry.damping_of(0) + wet.damping_of(0) == Approx(0.02));
}

TEST_CASE("a stiff deck rolls on its footings as a rigid body does") {
  const auto [keys, inertia] = GENERATE(
      table<std::string, double>({{"spans_m = 6\nmass_kg_per_m = 20000\nEI_Nm2 = 1e13\nGJ_Nm2 = "
                                   "1e14\npolar_inertia_kgm2_per_m = 1e5\n",
                                   6e5},
                                  {"model = 'plate'\nspans_m = 6\nwidth_m = 8\nthickness_m = "
                                   "1\npoisson = 0\ndensity_kg_per_m3 = 2500\n"
                                   "GA_N = 'rigid'\nE_Pa = 9e12\n",
                                   120e3 * 64 / 12}}));
  const std::vector<double> hz = frequencies_of(case_of(keys + footing_keys, {"analysis.modes=4"}));
  const double roll =
      std::sqrt(2 * footing.roll.stiffness / (inertia + 2 * footing.roll.inertia)) / two_pi;
  const double heave = std::sqrt(2 * footing.vertical.stiffness / 240e3) / two_pi;
  for (const double wanted : {roll, heave})
    CHECK(std::count(hz.begin(), hz.end(), Approx(wanted).epsilon(4e-3)) == 1);
}

TEST_CASE("a stiff frame sways and pitches on its footings as a rigid body does") {
  const std::vector<double> hz = frequencies_of(case_of(
      "spans_m = 8\nmass_kg_per_m = 20000\nEI_Nm2 = 1e15\n[bridge.portal]\nleg_height_m = 5\n"
      "leg_EI_Nm2 = 1e15\nleg_mass_kg_per_m = 4000\n" +
          footing_keys,
      {"analysis.modes=3"}));
  // About the middle of the footings.
  const double mass = 160e3 + 40e3 + 120e3;
  const double moment = 160e3 * 5 + 40e3 * 2.5;
  const double inertia =
      160e3 * (25 + 64.0 / 12) + 40e3 * (16 + 25.0 / 3) + 120e3 * 16 + 2 * footing.pitch.inertia;
  const double sliding = 2 * footing.along.stiffness;
  const double pitching = 2 * (footing.pitch.stiffness + 16 * footing.vertical.stiffness);
  const double a = mass * inertia - moment * moment;
  const double b = sliding * inertia + pitching * mass;
  const double lowest = (b - std::sqrt(b * b - 4 * a * sliding * pitching)) / (2 * a);
  CHECK(hz[0] == Approx(std::sqrt(lowest) / two_pi).epsilon(1e-3));
  CHECK(hz[1] == Approx(std::sqrt(2 * footing.vertical.stiffness / mass) / two_pi).epsilon(1e-3));
}

TEST_CASE("a mechanism, or a part in no possible place, is refused by its key") {
  const std::string portal =
      "[bridge.portal]\nleg_height_m = 5\nleg_EI_Nm2 = 1e10\nleg_mass_kg_per_m = 4000\n";
  const auto [keys, spans, words] = GENERATE_COPY(table<std::string, std::string, std::string>({
      {"hinges_m = 10", "20",
       "deck.toml:5: bridge.hinges_m makes the deck a mechanism: the part from x = 0 to 10 m"},
      {"hinges_m = [25, 30, 35]", "20, 20, 20", "the part from x = 25 to 30 m"},
      {"joints_m = 25", "20, 20",
       "joints_m makes the deck a mechanism: the part from x = 25 to 40 m"},
      {"hinges_m = 2\noverhangs_m = 2", "20", "the part from x = 0 to 2 m"},
      {"hinges_m = 45", "20, 20", "has 45, which is off the deck"},
      {"joints_m = 40", "20, 20", "an end of the deck"},
      {"hinges_m = 20\njoints_m = 20", "20, 20", "a hinge at 20 already"},
      {"joints_m = 10\n" + portal, "20", "a frame takes only hinges"},
      {"hinges_m = [7, 13]\n" + portal + "feet = 'pinned'", "20", "free to move"},
      {"[[bridge.masses]]\nx_m = 30\nmass_kg = 1e3", "20", "has 30, which is off the deck"},
      {"[[bridge.masses]]\nx_m = 3\noffset_m = 1\nmass_kg = 1e3", "20", "needs a deck that twists"},
      {"[bridge.footings]\nfooting_length_m = 4", "20", "a footing needs footing_width_m"},
  }));
  CHECK_THROWS_WITH(case_of(span_keys + keys, {fmt::format("bridge.spans_m=[{}]", spans)}),
                    Catch::Contains(words));
}
