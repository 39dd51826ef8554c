// Segments of any length and stiffness, against transfer matrices in extended precision.
#include <catch2/catch.hpp>

#include <fmt/format.h>

#include <cmath>
#include <random>

#include "tests/support/cases.hpp"

using namespace viaduct;
using namespace viaduct::bridge;
using Catch::Matchers::Contains;

namespace {

struct Part {
  double length, bending, mass;
};

/// Zero at the frequencies of a simple span. The state is deflection, turn, moment and shear.
long double span_determinant(const std::vector<Part>& parts, long double hz) {
  std::array<std::array<long double, 4>, 2> states{{{0, 1, 0, 0}, {0, 0, 0, 1e9}}};
  for (const auto& [length, bending, mass] : parts) {
    const long double inertia = mass * std::pow(two_pi * hz, 2);
    for (auto& state : states) {
      auto term = state;
      for (int k = 1; k < 60; ++k) {
        term = {term[1], term[2] / bending, term[3], inertia * term[0]};
        for (int i = 0; i < 4; ++i) state.at(i) += term.at(i) *= length / k;
      }
    }
  }
  return states[0][0] * states[1][2] - states[1][0] * states[0][2];
}

bool has_root_near(const std::vector<Part>& parts, double hz, double share) {
  return span_determinant(parts, hz * (1 - share)) * span_determinant(parts, hz * (1 + share)) < 0;
}

std::string segment(double from, double to, std::string_view keys) {
  return fmt::format("[[bridge.segments]]\nfrom_m = {:.9f}\nto_m = {:.9f}\n{}\n", from, to, keys);
}

}  // namespace

// A segment may be moved by 10 mm as it is lengthened, which is 5e-4 of this span.
TEST_CASE("short, soft, stiff and heavy segments give the frequencies of transfer matrices") {
  std::mt19937 random(GENERATE(range(0, 40)));
  const auto between = [&](double low, double high) {
    return low * std::pow(high / low, std::generate_canonical<double, 53>(random));
  };
  const Part plain{0, 2e10, 12000};
  std::string deck = "spans_m = 20\nmass_kg_per_m = 12000\nEI_Nm2 = 2e10\n";
  std::vector<Part> parts;
  double x = 0;
  for (int i = 0; i < 4; ++i) {
    const double gap = between(1e-4, 4.5);
    Part part{between(1e-4, 0.3), plain.bending, plain.mass};
    const auto kind = random() % 3;
    if (kind == 0) part.bending = part.length * between(3e8, 1e11);  // a spring against turning
    if (kind == 1) part.bending = between(1e11, 9e17);
    if (kind == 2) part.mass = std::min(9e7, between(1e3, 5e4) / part.length);
    deck += segment(x + gap, x + gap + part.length,
                    fmt::format("EI_Nm2 = {:e}\nmass_kg_per_m = {:e}", part.bending, part.mass));
    parts.insert(parts.end(), {{gap, plain.bending, plain.mass}, part});
    x += gap + part.length;
  }
  parts.push_back({20 - x, plain.bending, plain.mass});
  CAPTURE(deck);
  const std::vector<double> found = frequencies_of(case_of(deck, {"analysis.modes=3"}));
  for (const double hz : found) CHECK(has_root_near(parts, hz, 1e-3));
  CHECK(span_determinant(parts, 0.01) * span_determinant(parts, 0.99 * found[0]) > 0);
}

TEST_CASE("a joint over a pier parts two spans, on a beam and on a plate") {
  const std::string joint = "spans_m = [20, 20]\n";
  const auto beam =
      frequencies_of(case_of(joint + "mass_kg_per_m = 20000\nEI_Nm2 = 2.075057841e10\n" +
                             segment(19.999, 20.001, "EI_Nm2 = 1e3")));
  CHECK(beam[0] == Approx(4).epsilon(5e-4));
  CHECK(beam[1] == Approx(4).epsilon(5e-4));
  // With no Poisson's ratio a thin plate bends as a beam does.
  const auto plate =
      frequencies_of(case_of(joint +
                                 "model = 'plate'\nwidth_m = 4\nthickness_m = 1.2\nE_Pa = "
                                 "35e9\npoisson = 0\nGA_N = 'rigid'\ndensity_kg_per_m3 = 2500\n" +
                                 segment(19.995, 20.005, "E_Pa = 1e4"),
                             {"analysis.modes=2"}));
  const double simple = std::numbers::pi / 800 * std::sqrt(35e9 * 1.2 * 1.2 / 12 / 2500);
  CHECK(plate[0] == Approx(simple).epsilon(2e-3));
  CHECK(plate[1] == Approx(simple).epsilon(2e-3));
}

TEST_CASE("a hinge is searched for the peak, and takes about the usual number of points") {
  const std::string spans = "spans_m = [20, 20]\nmass_kg_per_m = 12000\nEI_Nm2 = 2e10\n";
  const BridgeCase hinged = case_of(spans + segment(24.13, 24.18, "EI_Nm2 = 1e3"));
  CHECK(hinged.mean_bridge.model->points.locations.size() <
        2 * case_of(spans).mean_bridge.model->points.locations.size());
  CHECK(appraisal_of(hinged).extremes.at(Effect::displacement).location.x ==
        Approx(24.155).margin(0.03));
  CHECK_THROWS_WITH(
      case_of(spans + segment(24, 24.05, "EI_Nm2 = 0.01"), {"limits.waive=plausibility"}),
      Contains("swings on its own"));
}

TEST_CASE("nonsense is refused by its file, line and key") {
  const auto [keys, cause] = GENERATE(table<std::string, std::string>({
      {span_keys + "GJ_Nm2 = 5e4\npolar_inertia_kgm2_per_m = 1e5",
       "deck.toml:5: GJ_Nm2 is 50000, but must be at least"},
      {span_keys +
           "[bridge.portal]\nleg_EI_Nm2 = 1e-300\nleg_height_m = 5\nleg_mass_kg_per_m = 9e3",
       "deck.toml:6: leg_EI_Nm2 is 1e-300"},
      {"spans_m = 20\nmass_kg_per_m = 20\nEI_Nm2 = 2e10", "deck.toml:3: mass_kg_per_m is 20,"},
      {beam_keys + "EI_Nm2 = 2e7", "deck.toml:4: EI_Nm2 is 2e+07, which gives"},
      {beam_keys + "EI_Nm2 = { distribution = 'normal', mean = 2e4, cov = 0.1 }",
       "deck.toml:4: EI_Nm2 is 20000"},
      {plate_keys + "G_Pa = 1e-300", "deck.toml:9: G_Pa is 1e-300"},
  }));
  CHECK_THROWS_WITH(case_of(keys), Contains(cause));
}

TEST_CASE("a waiver of plausibility lets a model in a laboratory run") {
  const std::string model = "spans_m = 2\nmass_kg_per_m = 10\nEI_Nm2 = 4e3\n";
  CHECK(frequencies_of(case_of(model, {"limits.waive=plausibility"}))[0] ==
        Approx(std::numbers::pi / 8 * 20).epsilon(1e-4));
}
