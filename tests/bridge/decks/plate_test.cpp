// Plates against a Ritz series, Levy's solutions of Kirchhoff's and Mindlin's theory, and beams.
#include <catch2/catch.hpp>

#include <fmt/core.h>

#include <cmath>
#include <complex>
#include <numbers>

#include "tests/support/cases.hpp"

using namespace viaduct;
using namespace viaduct::bridge;

namespace {

struct Rigidities {
  double along, across, coupling, shear;
};

/// The lowest mode of the 20 m by 10 m plate that is symmetric across it: w = sin(k x) Y(y), where
/// Y = A cosh(p y) + B cosh(q y) leaves the edges with no moment and no Kirchhoff shear.
double levy_hz(Rigidities d, double mass) {
  const double k2 = std::pow(std::numbers::pi / 20, 2);
  const double twisting = d.coupling + 2 * d.shear;
  const auto determinant = [&](double omega) {
    const double root = std::sqrt(std::pow(twisting * k2, 2) -
                                  d.across * (d.along * k2 * k2 - mass * omega * omega));
    const double p = std::sqrt((twisting * k2 + root) / d.across);
    const double q = std::sqrt((twisting * k2 - root) / d.across);
    const auto moment = [&](double r) {
      return (d.across * r * r - d.coupling * k2) * std::cosh(5 * r);
    };
    const auto shear = [&](double r) {
      return r * (d.across * r * r - (d.coupling + 4 * d.shear) * k2) * std::sinh(5 * r);
    };
    return moment(p) * shear(q) - moment(q) * shear(p);
  };
  // Between a beam that is free to curl across and one that is not.
  double low = k2 * std::sqrt((d.along - d.coupling * d.coupling / d.across) / mass);
  double high = k2 * std::sqrt(d.along / mass);
  for (int i = 0; i < 60; ++i) {
    const double middle = (low + high) / 2;
    (determinant(low) * determinant(middle) <= 0 ? high : low) = middle;
  }
  return low / two_pi;
}

/// Of the same plate by Mindlin's theory, in its three potentials: the lowest mode with so many
/// half waves along it, which is even or odd across it.
double mindlin_hz(double thickness, int half_waves, bool is_even) {
  constexpr double nu = 0.2;
  const double rigidity = 35e9 * std::pow(thickness, 3) / 12 / (1 - nu * nu);
  const double rotary = thickness * thickness / 12;
  const double shear = rigidity / (5.0 / 6 * 35e9 / (2 + 2 * nu) * thickness);
  const double k = half_waves * std::numbers::pi / 20;
  // cosh(r y) or sinh(r y) / r at the edge, and its slope, both over their growth.
  const auto at_edge = [](double r2, bool even) {
    const std::complex<double> r = std::sqrt(std::complex(r2));
    const double odd = (r2 > 0 ? std::tanh(5.0 * r) / r : std::sinh(5.0 * r) / r).real();
    const double own = r2 > 0 ? 1 : std::cosh(5.0 * r).real();
    return even ? std::pair(own, r2 * odd) : std::pair(odd, own);
  };
  // Of the edge's moment, twisting moment and shear.
  const auto determinant = [&](double omega) {
    const double d4 = 2500 * thickness * omega * omega / rigidity;
    const double root = std::sqrt(std::pow(rotary - shear, 2) + 4 / d4);
    const std::array d2{d4 * (rotary + shear + root) / 2, d4 * (rotary + shear - root) / 2};
    const double below = rotary * d4 - 1 / shear;
    std::array<std::array<double, 3>, 3> c{};
    for (const int i : {0, 1}) {
      const double sigma = d2.at(1 - i) / below;
      const double r2 = k * k - d2.at(i);
      const auto [w, slope] = at_edge(r2, is_even);
      c.at(i) = {(sigma - 1) * (r2 - nu * k * k) * w, 2 * (sigma - 1) * k * slope, sigma * slope};
    }
    const double r2 = k * k - 2 * below / (1 - nu);
    const auto [h, slope] = at_edge(r2, !is_even);
    c[2] = {(1 - nu) * k * slope, (r2 + k * k) * h, k * h};
    double sum = 0;
    for (const int i : {0, 1, 2}) {
      const int j = (i + 1) % 3;
      const int l = (i + 2) % 3;
      sum += c[0].at(i) * (c[1].at(j) * c[2].at(l) - c[1].at(l) * c[2].at(j));
    }
    return sum;
  };
  double omega = 0.5 * k * k * std::sqrt(rigidity / (2500 * thickness));
  for (const double step : {1.01, 1.00001, 1.00000001}) {
    while (determinant(omega) * determinant(step * omega) > 0) omega *= step;
  }
  return omega / two_pi;
}

const std::string thin_keys = plate_keys + "GA_N = 'rigid'\n";
constexpr double inertia = 0.3 * 0.3 * 0.3 / 12;

double first_hz(const std::string& more, std::vector<std::string> changes = {}) {
  changes.emplace_back("analysis.modes=1");
  return frequencies_of(case_of(thin_keys + more, changes))[0];
}

}  // namespace

TEST_CASE("a plate has Mindlin's frequencies at the default mesh, whether thick or thin") {
  const double thickness = GENERATE(2.0, 1.1, 0.3, 0.02);
  const std::vector<double> hz = frequencies_of(
      case_of(plate_keys, {fmt::format("bridge.thickness_m={}", thickness), "analysis.modes=4"}));
  CAPTURE(thickness);
  // Twisting has a boundary layer at the free edges, which the elements resolve only in part.
  CHECK(hz[0] == Approx(mindlin_hz(thickness, 1, true)).epsilon(2e-4));
  CHECK(hz[1] == Approx(mindlin_hz(thickness, 1, false)).epsilon(2e-3));
  CHECK(hz[2] == Approx(mindlin_hz(thickness, 2, true)).epsilon(5e-4));
  CHECK(hz[3] == Approx(mindlin_hz(thickness, 2, false)).epsilon(2e-3));
}

TEST_CASE("a very thin plate does not lock on a coarse mesh, also with skew") {
  const std::vector<std::string> changes{"bridge.thickness_m=0.02", "bridge.skew_deg=30",
                                         "analysis.elements_per_span=4",
                                         "analysis.elements_across=2", "analysis.modes=3"};
  CHECK_THAT(frequencies_of(case_of(plate_keys, changes)),
             Catch::Matchers::Approx(frequencies_of(case_of(thin_keys, changes))).epsilon(1e-4));
}

TEST_CASE("a thin plate has the frequencies of the Ritz series at the default mesh") {
  std::vector<double> hz = frequencies_of(case_of(thin_keys));
  CHECK(hz.back() < 30);
  hz.resize(5);
  CHECK_THAT(hz, Catch::Matchers::Approx(std::vector{1.27867, 3.83699, 5.14315, 8.85207, 11.6066})
                     .epsilon(1e-4));
}

TEST_CASE("a plate's frequency converges to Levy's as the fourth power of the elements' size") {
  const double d = 35e9 * inertia / 0.96;
  const double exact = levy_hz({d, d, 0.2 * d, 0.4 * d}, 750);
  const auto error = [&](int elements) {
    return first_hz("", {"analysis.elements_per_span=" + std::to_string(2 * elements),
                         "analysis.elements_across=" + std::to_string(elements)}) /
               exact -
           1;
  };
  CHECK(std::log2(error(2) / error(4)) == Approx(4).margin(0.1));
  CHECK(std::log2(error(4) / error(8)) == Approx(4).margin(0.1));
}

TEST_CASE("an orthotropic plate has Levy's frequency, and twists with its own shear modulus") {
  const double factor = inertia / (1 - 0.2 * 0.2 * 20 / 35);
  CHECK(first_hz("transverse_E_Pa = 20e9\nG_Pa = 12e9") ==
        Approx(levy_hz({35e9 * factor, 20e9 * factor, 0.2 * 20e9 * factor, 12e9 * inertia}, 750))
            .epsilon(1e-6));

  // Rigid across, its second mode is w = y sin(k x), whose energy is in bending and in twisting.
  const double k = std::numbers::pi / 20;
  const double omega2 = inertia * (35e9 * std::pow(k, 4) + 48 * 3e9 * k * k / 100) / 750;
  const BridgeCase stiff = case_of(thin_keys + "transverse_E_Pa = 9e12\nG_Pa = 3e9",
                                   {"bridge.poisson=0", "analysis.modes=2"});
  CHECK(frequencies_of(stiff)[1] == Approx(std::sqrt(omega2) / two_pi).epsilon(1e-4));
}

TEST_CASE("ballast on a strip loads a plate where it lies") {
  const std::string ballast = "ballast_depth_m = 0.3\nballast_density_kg_per_m3 = 2500\n";
  CHECK(first_hz(ballast) == Approx(first_hz("") / std::numbers::sqrt2));
  CHECK(first_hz(ballast + "ballast_width_m = 10") == Approx(first_hz(ballast)));

  // Rigid across, the strip adds its share of the mass to bending, and the cube of that to
  // twisting.
  const std::vector<std::string> stiff{"bridge.poisson=0", "bridge.transverse_E_Pa=9e12",
                                       "bridge.G_Pa=3e9", "analysis.modes=2"};
  const std::vector<double> bare = frequencies_of(case_of(plate_keys, stiff));
  CHECK_THAT(frequencies_of(case_of(plate_keys + ballast + "ballast_width_m = 4.3", stiff)),
             Catch::Matchers::Approx(
                 std::vector{bare[0] / std::sqrt(1.43), bare[1] / std::sqrt(1 + std::pow(0.43, 3))})
                 .epsilon(1e-4));
}

TEST_CASE("with no Poisson's ratio, a plate under a central track is a beam in every effect") {
  const std::string common =
      "spans_m = [12, 16]\noverhangs_m = [1, 0]\nE_Pa = 35e9\ndensity_kg_per_m3 = 2500\n"
      "support_stiffness_N_per_m = [4e9, 'rigid', 6e9]\nrotational_stiffness_Nm_per_rad = [0, 0, "
      "2e9]\n";
  const std::vector<std::string> changes{"analysis.modes=2", "analysis.elements_per_span=24"};
  const Appraisal plate = appraisal_of(case_of(
      common +
          "model = 'plate'\nwidth_m = 2\nthickness_m = [1.1, 1.3]\npoisson = 0\nGA_N = 'rigid'",
      changes));
  const Appraisal beam = appraisal_of(case_of(
      common + "section = { shape = 'rectangle', width_m = 2, height_m = [1.1, 1.3] }", changes));
  for (const auto& [effect, most] : beam.extremes) {
    CAPTURE(definition_of(effect).name);
    // Their steps and points differ.
    CHECK(plate.extremes.at(effect).value == Approx(most.value).epsilon(0.003));
  }
  CHECK(plate.extremes.at(Effect::twist).value == Approx(0).margin(1e-9));
}

TEST_CASE("a skew plate is the same to trains from either end, on tracks that mirror each other") {
  const auto on = [](const std::string& tracks) {
    return appraisal_of(case_of(plate_keys + "skew_deg = 30\ntrack_offsets_m = " + tracks,
                                {"bridge.thickness_m=1.2", "analysis.offsets_m=[-2, 2]"}));
  };
  const Appraisal one = on("-2");
  for (const auto& [effect, most] : on("[-2, 2]").extremes) {
    CAPTURE(definition_of(effect).name);
    if (effect <= Effect::acceleration || is_force(effect)) {
      CHECK(most.value == Approx(one.extremes.at(effect).value).epsilon(1e-4));
    }
  }
}
