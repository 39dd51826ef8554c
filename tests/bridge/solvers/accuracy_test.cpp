// Peaks against independent answers. The promise is 0.2 % in displacement and 1 % in acceleration.
#include <catch2/catch.hpp>

#include <cmath>
#include <cstdio>
#include <numbers>

#include "tests/support/exact_span.hpp"
#include "tests/support/fine_steps.hpp"
#include "tests/support/studies.hpp"

using namespace viaduct;
using namespace viaduct::bridge;

namespace {

void check_peaks(const Study& study, double displacement, double acceleration) {
  const Peaks peaks = simulate(study);
  CAPTURE(study.layout.ends_and_supports, study.trains[0].name, study.speeds_kmh[0],
          *study.analysis.modes);
  CHECK(peaks.displacements[0] == Approx(displacement).epsilon(0.002));
  CHECK(peaks.accelerations[0] == Approx(acceleration).epsilon(0.01));
}

/// Spans of 6 to 40 m within the code's frequency band, at any speed and damping.
Study drawn_span(int index, int modes) {
  const auto draw = [&](unsigned stream, double low, double high) {
    return std::lerp(low, high, uniform_draw(modes, index, stream));
  };
  const double span = std::exp(draw(0, std::log(6), std::log(40)));
  const double lowest_hz = span < 20 ? 80 / span : 23.58 * std::pow(span, -0.592);
  const double hz = draw(1, lowest_hz, 94.76 * std::pow(span, -0.748));
  const auto names = built_in_train_names();
  Study study = crossing_study({span}, modes, {span / 4, span / 2, 3 * span / 4},
                               names[1 + index % (names.size() - 1)], draw(2, 144, 420));
  study.mean.set(Property::stiffness,
                 reference_mass * std::pow(2 * hz * span * span / std::numbers::pi, 2));
  study.mean.set(Property::damping, draw(3, 0.5, 3));
  return study;
}

enum Family { three_points, any_point, whole_span, sprung, continuous };

struct Errors {
  double displacement = 0, acceleration = 0;
};

Errors worst_errors(Family family, int decks, int modes) {
  Errors worst;
  for (int i = 0; i < decks; ++i) {
    Study study = drawn_span(i, modes);
    const double span = study.layout.ends_and_supports.back();
    const double share = uniform_draw(0, i, 0);
    if (family == any_point) study.analysis.points = {span * std::lerp(0.02, 0.5, share)};
    if (family == whole_span || family == continuous) study.analysis.points.clear();
    if (family == continuous) {
      std::vector spans{span};
      spans.resize(2 + i % 2, span * (0.6 + 0.4 * share));
      set_spans(study, spans);
    }
    if (family == sprung) {
      // From supports that halve the first frequency to ones that hardly change it.
      study.mean.set(
          Property::support_stiffness,
          10 * std::pow(300, share) * *study.mean[Property::stiffness] / std::pow(span, 3));
    }
    const Peaks peaks = simulate(study);
    const ExactPeaks exact =
        family < sprung ? exact_span_peaks(study) : finely_stepped_peaks(study);
    worst = {
        std::max(worst.displacement, std::abs(peaks.displacements[0] / exact.displacement - 1)),
        std::max(worst.acceleration, std::abs(peaks.accelerations[0] / exact.acceleration - 1))};
  }
  return worst;
}

}  // namespace

// These figures come from superposed closed forms, and from a fine mesh with a tiny step.
TEST_CASE("simple spans give the reference peaks") {
  const auto span = [](std::string_view train, double speed) {
    return crossing_study({20}, 3, {5, 10, 15}, train, speed);
  };
  check_peaks(span("HSLM-A1", 259.2), 0.0355992, 20.1216);
  check_peaks(span("HSLM-A1", 420), 0.00574435, 2.93890);
  check_peaks(span("HSLM-A5", 144), 0.00600613, 1.95589);
  check_peaks(span("HSLM-A10", 388.8), 0.0557404, 33.7992);
  check_peaks(span("AVE", 300), 0.0146556, 8.76330);
  check_peaks(span("ICE3", 300), 0.0109611, 5.08147);
  check_peaks(crossing_study({20}, 1, {10}, "HSLM-A1", 259.2), 0.0356169, 20.2376);

  Study short_span = crossing_study({6}, 3, {1.5, 3, 4.5}, "HSLM-A2", 350);
  short_span.mean.set(Property::mass, 7000);
  short_span.mean.set(Property::stiffness, 9.4e8);
  short_span.mean.set(Property::damping, 2.25);
  check_peaks(short_span, 0.00204216, 12.8484);
}

TEST_CASE("a continuous deck gives the reference peaks") {
  check_peaks(crossing_study({20, 28, 20}, 6, {10, 27, 34, 58}, "HSLM-A1", 250), 0.00631530,
              1.02117);
  check_peaks(crossing_study({20, 28, 20}, 6, {10, 27, 34, 58}, "HSLM-A7", 350), 0.0103455,
              3.84696);
}

TEST_CASE("a span on springs gives the reference peaks") {
  Study study = crossing_study({20}, 3, {5, 10, 15}, "HSLM-A1", 259.2);
  study.mean.set(Property::support_stiffness, 4e9);
  check_peaks(study, 0.0312659, 18.447);
}

TEST_CASE("the closed form of these tests gives a reference row to five digits") {
  const ExactPeaks exact = exact_span_peaks(crossing_study({20}, 3, {5, 10, 15}, "AVE", 300));
  CHECK(exact.displacement == Approx(0.0146556).epsilon(5e-5));
  CHECK(exact.acceleration == Approx(8.76330).epsilon(5e-5));
}

TEST_CASE("any deck matches the closed form or tiny steps, with one mode or many") {
  const auto [family, decks, modes] = GENERATE(table<Family, int, int>({{three_points, 150, 1},
                                                                        {three_points, 100, 2},
                                                                        {three_points, 60, 3},
                                                                        {three_points, 10, 7},
                                                                        {three_points, 2, 14},
                                                                        {three_points, 1, 30},
                                                                        {any_point, 30, 3},
                                                                        {any_point, 6, 6},
                                                                        {whole_span, 16, 3},
                                                                        {sprung, 30, 3},
                                                                        {continuous, 10, 4}}));
  CAPTURE(family, modes);
  const Errors worst = worst_errors(family, decks, modes);
  CHECK(worst.displacement < 0.002);
  CHECK(worst.acceleration < 0.01);
}

TEST_CASE("no damping, heavy damping and a crawl all match the closed form") {
  const auto [damping, speed] =
      GENERATE(table<double, double>({{0, 259.2}, {20, 300}, {60, 300}, {1, 5}}));
  Study study = crossing_study({20}, 3, {5, 10, 15}, "HSLM-A1", speed);
  study.mean.set(Property::damping, damping);
  const ExactPeaks exact = exact_span_peaks(study);
  check_peaks(study, exact.displacement, exact.acceleration);
}

TEST_CASE("a crawling axle deflects a span by P L^3 / 48 E I") {
  Study study = crossing_study({20}, 15, {10}, "AVE", 30);
  study.trains = {{"axle", {0}, {1e5}}};
  study.mean.set(Property::damping, 70);
  CHECK(simulate(study).displacements[0] ==
        Approx(1e5 * 8000 / (48 * reference_stiffness)).epsilon(0.002));
}

// The figures of docs/performance.md. Run it by its tag, or one row by -c "any_point 15".
TEST_CASE("the worst errors over many decks", "[.survey]") {
  const auto [family, decks, modes] = GENERATE(table<Family, int, int>({{three_points, 4000, 1},
                                                                        {three_points, 2000, 2},
                                                                        {three_points, 2000, 3},
                                                                        {three_points, 200, 6},
                                                                        {three_points, 100, 9},
                                                                        {three_points, 60, 15},
                                                                        {three_points, 10, 20},
                                                                        {any_point, 2000, 2},
                                                                        {any_point, 2000, 3},
                                                                        {any_point, 500, 4},
                                                                        {any_point, 200, 6},
                                                                        {any_point, 100, 9},
                                                                        {any_point, 60, 15},
                                                                        {any_point, 10, 20},
                                                                        {whole_span, 300, 3},
                                                                        {sprung, 500, 1},
                                                                        {sprung, 500, 3},
                                                                        {continuous, 200, 3},
                                                                        {continuous, 100, 6}}));
  const std::array names{"three_points", "any_point", "whole_span", "sprung", "continuous"};
  DYNAMIC_SECTION(names.at(family) << " " << modes) {
    const Errors worst = worst_errors(family, decks, modes);
    std::printf("%d of %s, %d modes: displacement %.3f %%, acceleration %.2f %%\n", decks,
                names.at(family), modes, 100 * worst.displacement, 100 * worst.acceleration);
    CHECK(worst.displacement < 0.002);
    CHECK(worst.acceleration < 0.01);
  }
}
