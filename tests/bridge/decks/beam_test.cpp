// Beams and frames against closed forms and the transfer-matrix method.
#include <catch2/catch.hpp>

#include <array>
#include <cmath>
#include <numbers>

#include "bridge/decks/samples.hpp"
#include "tests/support/cases.hpp"
#include "tests/support/studies.hpp"

using namespace viaduct;
using namespace viaduct::bridge;
using std::numbers::pi;

namespace {

/// A uniform piece, and the springs at its start.
struct Piece {
  double length, ei, mass;
  double vertical = 0, rotational = 0;
};

/// Carries (w, w', EI w'', EI w''') from a free start by Krylov's functions. At a natural frequency
/// some mix of the two free starts leaves the far end free too, and this is zero.
double end_determinant(const std::vector<Piece>& pieces, double hz) {
  using State = std::array<long double, 4>;
  std::array<State, 2> states{{{1, 0, 0, 0}, {0, 1, 0, 0}}};
  for (const auto [length, ei, mass, vertical, rotational] : pieces) {
    const long double k = std::pow(mass * std::pow(2 * pi * hz, 2) / ei, 0.25);
    const long double z = k * length;
    const State krylov{(coshl(z) + cosl(z)) / 2, (sinhl(z) + sinl(z)) / 2, (coshl(z) - cosl(z)) / 2,
                       (sinhl(z) - sinl(z)) / 2};
    const State unit{1, k, ei * k * k, ei * k * k * k};
    for (State& state : states) {
      state[2] += rotational * state[1];
      state[3] -= vertical * state[0];
      State next{};
      for (std::size_t i = 0; i < 4; ++i) {
        for (std::size_t j = 0; j < 4; ++j)
          next[i] += unit[i] * krylov[(j + 4 - i) % 4] * state[j] / unit[j];
      }
      state = next;
    }
  }
  return static_cast<double>(states[0][2] * states[1][3] - states[0][3] * states[1][2]);
}

std::vector<double> transfer_frequencies(const std::vector<Piece>& pieces, std::size_t count) {
  std::vector<double> roots;
  for (double low = 0.5; roots.size() < count;) {
    double high = 1.002 * low;
    const double next = high;
    if (end_determinant(pieces, low) * end_determinant(pieces, high) < 0) {
      while (high - low > 1e-9) {
        const double middle = (low + high) / 2;
        (end_determinant(pieces, low) * end_determinant(pieces, middle) <= 0 ? high : low) = middle;
      }
      roots.push_back(low);
    }
    low = next;
  }
  return roots;
}

// The mesh is good to 1e-5 in bending, and to a few times that in shear and torsion.
void check_frequencies(const std::string& bridge, const std::vector<double>& expected,
                       double tolerance = 2e-5) {
  CHECK_THAT(frequencies_of(case_of(bridge, {"analysis.modes=" + std::to_string(expected.size())})),
             Catch::Matchers::Approx(expected).epsilon(tolerance));
}

double of_root(double root) { return 4 * root * root / (pi * pi); }

const std::string torsion = span_keys + "GJ_Nm2 = 1.6e10\npolar_inertia_kgm2_per_m = 1e5\n";

}  // namespace

TEST_CASE("clamped ends give the classical frequencies") {
  check_frequencies(span_keys + "rotational_stiffness_Nm_per_rad = 'rigid'",
                    {of_root(4.730041), of_root(7.853205), of_root(10.995608)});
  check_frequencies(span_keys + "rotational_stiffness_Nm_per_rad = [0, 'Rigid']",
                    {of_root(3.926602), of_root(7.068583), of_root(10.210176)});
}

TEST_CASE("spans, segments, overhangs and springs of their own match the transfer-matrix method") {
  const std::string deck = R"(
    spans_m = [14, 19]
    overhangs_m = [2, 1.5]
    EI_Nm2 = [1.5e10, 2.5e10]
    mass_kg_per_m = [12000, 16000]
    support_stiffness_N_per_m = [3e9, 8e9, 2e9]
    rotational_stiffness_Nm_per_rad = [0, 5e9, 1e9]
    segments = [{ from_m = 13, to_m = 20, EI_Nm2 = 6e10, added_mass_kg_per_m = 3000 }])";
  check_frequencies(deck, transfer_frequencies({{2, 1.5e10, 12000},
                                                {11, 1.5e10, 12000, 3e9},
                                                {3, 6e10, 15000},
                                                {4, 6e10, 19000, 8e9, 5e9},
                                                {15, 2.5e10, 16000},
                                                {1.5, 2.5e10, 16000, 2e9, 1e9}},
                                               6));
}

TEST_CASE("shear deformation lowers each frequency as the closed form says, at the fourth order") {
  const std::string deck = span_keys + "GA_N = 3e9";
  std::vector<double> exact;
  for (const int n : {1, 2, 3}) {
    exact.push_back(4 * n * n /
                    std::sqrt(1 + reference_stiffness * std::pow(n * pi / 20, 2) / 3e9));
  }
  check_frequencies(deck, exact);
  const auto error = [&](int elements) {
    return frequencies_of(
               case_of(deck, {"analysis.elements_per_span=" + std::to_string(elements)}))[1] /
               exact[1] -
           1;
  };
  CHECK(std::log2(error(16) / error(32)) == Approx(4).margin(0.1));
  check_frequencies(span_keys + "GA_N = 1e25", {4, 16, 36});  // and it does not lock
}

TEST_CASE(
    "a beam twists at the frequencies of a shaft, and only a track off its centre feels that") {
  check_frequencies(torsion, {4, 10, 16, 20, 30, 36});
  const auto second_mode = [](const std::string& offset) {
    return case_of(torsion + "track_offsets_m = " + offset)
        .mean_bridge.model->tracks[0]
        .shapes.value(1, 10);
  };
  CHECK(second_mode("0") == Approx(0).margin(1e-9));
  CHECK(second_mode("-2.5") == Approx(2.5 * std::sqrt(2 * 20000 / (1e5 * 20))).epsilon(1e-4));
}

// With no inertia in twist, the deck is a torsion spring between its ends. In a symmetric mode that
// is a rotational spring of 2 GJ tan^2 / L at each, and an antisymmetric mode does not strain it.
TEST_CASE("skew bearings clamp a beam by its torsion") {
  const std::vector<double> hz = frequencies_of(
      case_of(span_keys + "GJ_Nm2 = 3e10\npolar_inertia_kgm2_per_m = 1e-3\nskew_deg = 45"));
  const double spring = 2 * 3e10 / 20;
  const auto sprung = transfer_frequencies({{20, reference_stiffness, reference_mass, 1e16, spring},
                                            {0, reference_stiffness, reference_mass, 1e16, spring}},
                                           3);
  CHECK_THAT(hz, Catch::Matchers::Approx(std::vector{sprung[0], 16.0, sprung[2]}).epsilon(2e-5));
}

TEST_CASE("light legs that cannot sway are rotational springs of 4 EI / h, or 3 if pinned") {
  const auto [feet, factor] = GENERATE(table<std::string, double>({{"fixed", 4}, {"pinned", 3}}));
  const Piece end{20, reference_stiffness, reference_mass, 1e16, factor * 6e9 / 5};
  Piece last = end;
  last.length = 0;
  check_frequencies(span_keys +
                        "[bridge.portal]\nleg_height_m = 5\nleg_EI_Nm2 = 6e9\n"
                        "leg_mass_kg_per_m = 0.01\nsway = false\nfeet = '" +
                        feet + "'",
                    transfer_frequencies({end, last}, 3));
}

TEST_CASE("a stiff deck sways on its legs like a mass on springs of 12 EI / h^3") {
  const BridgeCase frame = case_of(beam_keys +
                                       "EI_Nm2 = 1e13\n[bridge.portal]\nleg_height_m = 8\n"
                                       "leg_EI_Nm2 = 1e9\nleg_mass_kg_per_m = 0.01",
                                   {"traffic.speeds_kmh=400"});
  // The deck's own give is 2e-4 of the legs'.
  CHECK(frequencies_of(frame)[0] == Approx(std::sqrt(24e9 / 512 / 4e5) / two_pi).epsilon(5e-4));
  CHECK(frame.mean_bridge.model->fundamental == 1);
  CHECK(frame.mean_bridge.model->modes() == 4);
}

TEST_CASE("ballast adds its mass, and its inertia in twist") {
  const std::string ballast =
      "ballast_depth_m = 0.5\nballast_width_m = 6\nballast_density_kg_per_m3 = 2000";
  check_frequencies(torsion + ballast, {4 * std::sqrt(20 / 26.0), 10 * std::sqrt(100 / 118.0)});
}

TEST_CASE("a first frequency is that of vertical bending, whatever else the deck has") {
  const std::string more =
      GENERATE("segments = [{ from_m = 5, to_m = 9, EI_Nm2 = 9e10 }]", "GA_N = 5e9",
               "GJ_Nm2 = 1e9\npolar_inertia_kgm2_per_m = 1e5",
               "portal = { leg_height_m = 8, leg_EI_Nm2 = 5e9, leg_mass_kg_per_m = 8000 }");
  const BridgeCase deck = case_of(beam_keys + "first_frequency_hz = 6\n" + more);
  CHECK(deck.mean_bridge.first_frequency() / two_pi == Approx(6).epsilon(2e-5));
}

TEST_CASE(
    "a random span takes its segments and points along, and shapes are shared when they can be") {
  const BridgeCase input = case_of(
      "spans_m = { distribution = 'normal', mean = 20, sd = 1 }\nmass_kg_per_m = 2e4\nEI_Nm2 = "
      "2e10\n"
      "segments = [{ from_m = 5, to_m = 10, EI_Nm2 = 4e10 }]",
      {"analysis.points_m=10"});
  Properties longer = input.study.mean;
  longer.set(Property::span, 22);
  const BridgeSample bridge = ModalModelCache(input.study).analyse(longer);
  CHECK(bridge.first_frequency() == Approx(input.mean_bridge.first_frequency() / 1.21));
  CHECK(bridge.model->points.locations.at(0).x == Approx(11));
  CHECK_FALSE(ModalModelCache(input.study).samples_share_shapes());

  const std::string random = "{ distribution = 'lognormal', mean = 35e9, cov = 0.1 }";
  const BridgeCase scaled =
      case_of(plate_keys + "segments = [{ from_m = 0, to_m = 7, thickness_m = 0.41 }]",
              {"bridge.E_Pa=" + random, "analysis.modes=3"});
  ModalModelCache deck(scaled.study, scaled.mean_bridge.model);
  for (int sample = 0; sample < 50; ++sample) {
    CHECK(deck.analyse(draw_sample(scaled.study, sample, {})).model == scaled.mean_bridge.model);
  }
}
