// Modes against closed forms and independent figures.
#include <catch2/catch.hpp>

#include <cmath>
#include <numbers>

#include "bridge/decks/deck.hpp"
#include "tests/support/studies.hpp"

using namespace viaduct;
using namespace viaduct::bridge;
using Catch::Matchers::Contains;

namespace {

Study deck(const std::vector<double>& spans, int modes) {
  return crossing_study(spans, modes, {}, "AVE", 300);
}

std::vector<double> frequencies_hz(const Study& study) {
  const BridgeSample dynamics = ModalModelCache(study).analyse(study.mean);
  std::vector<double> hz = dynamics.model->frequencies;
  for (double& frequency : hz) frequency *= dynamics.scale / two_pi;
  return hz;
}

// The mesh is good to 1e-5, and the figures have six digits.
void check_frequencies(const Study& study, const std::vector<double>& expected) {
  CHECK_THAT(frequencies_hz(study), Catch::Matchers::Approx(expected).epsilon(2e-5));
}

}  // namespace

TEST_CASE("simple, continuous and sprung decks have the reference frequencies") {
  check_frequencies(deck({20}, 3), {4, 16, 36});
  check_frequencies(deck({20, 28, 20}, 6), {2.78354, 4.82295, 5.70926, 10.3756, 16.7651, 18.4384});
  Study sprung = deck({20}, 3);
  sprung.mean.set(Property::support_stiffness, 4e9);
  check_frequencies(sprung, {3.94947, 15.1930, 31.8040});
}

TEST_CASE("a simple span's shapes are sines of unit modal mass") {
  const Study study = deck({20}, 4);
  const auto model = ModalModelCache(study).analyse(study.mean).model;
  for (const double x : {0.0, 0.37, 5.0, 13.1, 20.0}) {
    for (int n = 1; n <= 4; ++n) {
      CHECK(model->tracks[0].shapes.values(x)[n - 1] ==
            Approx(std::sqrt(0.1) * std::sin(n * std::numbers::pi * x / 20)).margin(2e-5));
    }
  }
}

TEST_CASE("a frequency converges as the fourth power of the element's length") {
  const auto error = [](int elements) {
    Study study = deck({20}, 2);
    study.analysis.elements_per_span = elements;
    return frequencies_hz(study)[1] / 16 - 1;
  };
  CHECK(std::log2(error(8) / error(16)) == Approx(4).margin(0.05));
}

TEST_CASE("every mode in the cluster of twenty equal spans is found") {
  const auto hz = frequencies_hz(deck(std::vector(20, 25.0), 21));
  CHECK(hz[0] == Approx(2.56000).epsilon(2e-5));
  CHECK(hz[1] == Approx(2.57838).epsilon(2e-5));
  CHECK(hz[19] == Approx(5.77272).epsilon(2e-5));
  CHECK(hz[20] == Approx(10.2401).epsilon(2e-5));
}

// The three-moment equation gives mode j + 1 of N equal spans, with k the wave number times the
// span: cos(pi (N - j) / N) = (cos k sinh k - sin k cosh k) / (sinh k - sin k).
TEST_CASE("a hundred equal spans have the modes of the three-moment equation, all orthogonal") {
  constexpr int spans = 100;
  const Study study = deck(std::vector(spans, 25.0), spans);
  const auto model = ModalModelCache(study).analyse(study.mean).model;
  for (int j = 0; j < spans; ++j) {
    const double k = 25 * std::sqrt(model->frequencies[j]);
    CHECK((std::cos(k) * std::sinh(k) - std::sin(k) * std::cosh(k)) /
              (std::sinh(k) - std::sin(k)) ==
          Approx(std::cos(std::numbers::pi * (spans - j) / spans)).margin(1e-5));
  }
  std::vector<double> overlaps(spans - 1);
  for (int i = 0; i < 4 * 2500; ++i) {
    const auto shapes = model->tracks[0].shapes.values((i + 0.5) / 4);
    for (int j = 0; j + 1 < spans; ++j) overlaps[j] += shapes[j] * shapes[j + 1] / 4;
  }
  CHECK_THAT(overlaps, Catch::Matchers::Approx(std::vector(spans - 1, 0.0)).margin(1e-6));
}

TEST_CASE("the code's cut-off keeps three modes, and all up to 30 Hz") {
  const auto [first_hz, modes] =
      GENERATE(table<double, std::size_t>({{25, 3}, {4, 3}, {1.876, 3}, {1.875, 4}, {1, 5}}));
  Study study = deck({20}, 1);
  study.analysis.modes.reset();
  study.mean.erase(Property::stiffness);
  study.mean.set(Property::first_frequency, first_hz);
  CHECK(frequencies_hz(study).size() == modes);
}

TEST_CASE("the cut-off rises to one and a half times a high first frequency") {
  Study study = deck(std::vector(10, 5.0), 1);  // from 64 Hz, so up to 96 Hz
  study.analysis.modes.reset();
  const auto kept = std::ssize(frequencies_hz(study));
  study.analysis.modes = 10;
  CHECK(kept > 3);
  CHECK(kept == std::ranges::count_if(frequencies_hz(study), [](double hz) { return hz <= 96; }));
}

TEST_CASE("a first frequency gives the stiffness that has it, also on springs") {
  Study study = deck({20}, 3);
  study.mean.erase(Property::stiffness);
  study.mean.set(Property::support_stiffness, 4e9);
  study.mean.set(Property::first_frequency, 3.94947);
  study.origins.properties.set(Property::first_frequency, "test:1");
  CHECK(ModalModelCache(study).analyse(study.mean).stiffness() ==
        Approx(reference_stiffness).epsilon(2e-5));

  // A rigid deck of 400 t on two such springs bounces at 22.5 Hz.
  study.mean.set(Property::first_frequency, 23);
  CHECK_THROWS_WITH(ModalModelCache(study).analyse(study.mean),
                    Contains("even a rigid deck has only 22.5"));
}
