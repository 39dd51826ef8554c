// The methods of reliability, on limit states whose answers are known.
#include <catch2/catch.hpp>

#include <numbers>

#include "reliability/analysis.hpp"

using namespace viaduct;

namespace {

using Surface = std::function<double(std::span<const double>)>;

/// It fails at the highest speed where the surface is above 0, at the one before above 0.5, and so
/// on.
LimitState state_of(std::size_t dimensions, const Surface& surface, int speeds = 1,
                    std::int64_t* spent = nullptr) {
  return {dimensions, speeds, false, [=](std::span<const Trial> trials) {
            if (spent != nullptr) *spent += std::ssize(trials);
            std::vector<Response> all;
            for (const Trial& trial : trials) {
              const double height = surface(trial.normals);
              const auto at = [&](int speed) {
                return static_cast<float>(std::exp(0.1 * (height - 0.5 * (speeds - 1 - speed))));
              };
              int first_failing = 0;
              while (first_failing < speeds && at(first_failing) <= 1) ++first_failing;
              all.push_back(
                  {at(speeds - 1), first_failing, first_failing > 0 ? at(first_failing - 1) : 0});
            }
            return all;
          }};
}

Surface plane_at(double index) {
  return [=](auto u) { return 0.6 * u[0] - 0.8 * u[1] - index; };
}

ReliabilityOptions inquiry_by(Scheme scheme, std::int64_t samples) {
  ReliabilityOptions reliability_options;
  reliability_options.scheme = scheme;
  reliability_options.samples = samples;
  return reliability_options;
}

bool holds(const Estimate& estimate, double truth) {
  const Exceedance own = estimate.interval();
  return own.low <= truth && truth <= own.high;
}

/// A surrogate that takes the plane's limit to be this much farther than it is.
Fitter fitter_of(const Surface& surface, double bias) {
  return [=](const auto&, const auto&, auto) -> Predictor {
    return [=](auto u) { return 0.1 * (surface(u) - bias); };
  };
}

/// Its last normal is noise.
LimitState with_noise(const LimitState& plain) {
  return {plain.dimensions - 1, plain.speeds, true, [=](std::span<const Trial> trials) {
            std::vector<Trial> whole(trials.begin(), trials.end());
            for (Trial& own : whole)
              own.normals.push_back(normal_quantile(uniform_draw(0, own.noise, 0)));
            return plain.respond(whole);
          }};
}

ReliabilityOptions with_target(ReliabilityOptions reliability_options = {}) {
  reliability_options.target_index = 3.7;
  return reliability_options;
}

}  // namespace

TEST_CASE("over 60 seeds, the intervals of the methods for rare failures hold the truth") {
  const auto [scheme, samples] =
      GENERATE(table<Scheme, int>({{Scheme::subset, 1000}, {Scheme::importance, 300}}));
  const Surface two_planes = [](auto u) { return std::max(u[0] - 3.2, -u[1] - 3.4); };
  int held = 0;
  for (int seed = 0; seed < 60; ++seed) {
    const auto found =
        seek_failures(inquiry_by(scheme, samples), state_of(2, two_planes), {}, seed);
    held += holds(found.fragility.back(), 1 - normal_cdf(3.2) * normal_cdf(3.4)) ? 1 : 0;
  }
  CHECK(held >= 54);
}

TEST_CASE("over 200 seeds, Sobol's interval holds the truth, and is narrower than Monte Carlo's") {
  constexpr int samples = 1024;
  // In the first, most seeds give every scramble the same count.
  const double truth = GENERATE(0.251, 0.1, 0.004);
  int held = 0;
  double worth = 0;
  for (int seed = 0; seed < 200; ++seed) {
    std::array<std::int64_t, scrambles> failing{};
    for (int i = 0; i < samples; ++i)
      failing.at(i % scrambles) += sobol_draw(seed, i, 2) < truth ? 1 : 0;
    const Estimate estimate = Estimate::scrambled(failing, samples);
    held += holds(estimate, truth) ? 1 : 0;
    worth += estimate.worth / 200;
  }
  CHECK(held >= 180);
  CHECK(worth >= (truth > 0.01 ? 5 : 0.99) * samples);
}

TEST_CASE(
    "subset simulation finds one in a million within a factor of 2, from under 30,000 trials") {
  std::int64_t spent = 0;
  const auto found = seek_failures(inquiry_by(Scheme::subset, 4000),
                                   state_of(6, plane_at(-normal_quantile(1e-6)), 1, &spent), {},
                                   GENERATE(1, 2, 3));
  CHECK(std::abs(std::log2(found.fragility.back().probability / 1e-6)) < 1);
  CHECK(spent < 29'900);
}

TEST_CASE("with a target, subset simulation goes on down the speeds until one meets it") {
  ReliabilityOptions reliability_options = inquiry_by(Scheme::subset, 4000);
  reliability_options.target_index = 3.75;
  const Fragility curve =
      seek_failures(reliability_options, state_of(2, plane_at(0.5), 10), {}, 1).fragility;
  for (int below = 0; below < 8; ++below) {
    const Estimate& own = curve[9 - below];
    CHECK(own.probability ==
          Approx(normal_cdf(-0.5 - 0.5 * below)).epsilon(own.interval().precision() * 1.5));
    CHECK(reliability_options.is_met_by(own) == (below == 7));
  }
}

TEST_CASE("FORM finds the design point of a curved limit, and one for each of two") {
  // The nearest point of u0 = 4 - u1^2 / 4 has u0 = 2, on either side.
  const auto points =
      find_design_points(state_of(3, [](auto u) { return u[0] + u[1] * u[1] / 4 - 4; }), 1);
  REQUIRE(points.size() == 2);
  for (const auto& [normals, index] : points) {
    CHECK(index == Approx(std::sqrt(12)).epsilon(1e-3));
    CHECK(normals[0] == Approx(2).margin(0.05));
  }
  CHECK(points[0].normals[1] * points[1].normals[1] < 0);
  CHECK(find_design_points(state_of(40, plane_at(4.5)), 1).at(0).index ==
        Approx(4.5).epsilon(1e-3));
  CHECK(find_design_points(state_of(2, plane_at(-1.5)), 1).at(0).index ==
        Approx(-1.5).epsilon(1e-3));
}

TEST_CASE("a surrogate that is wrong by a factor of three still leads to the true probability") {
  const auto found = seek_failures(inquiry_by(Scheme::surrogate, 4000), state_of(2, plane_at(3)),
                                   fitter_of(plane_at(3), GENERATE(-0.35, 0.35)), 1);
  CHECK(found.fragility.back().probability == Approx(normal_cdf(-3)).epsilon(0.15));
  CHECK(found.surrogate->error() == Approx(0.035).epsilon(1e-3));
}

TEST_CASE("a limit that is never reached, or always passed, ends promptly with a bound") {
  const Scheme scheme = GENERATE(Scheme::subset, Scheme::importance, Scheme::surrogate);
  const double offset = GENERATE(-50, 50);
  const double slope = GENERATE(0, 1);
  const Surface bounded = [=](auto u) { return offset + slope * std::tanh(u[0]); };
  ReliabilityOptions reliability_options = inquiry_by(scheme, 500);
  reliability_options.precision = 0.1;
  reliability_options.max_samples = 1'000'000;
  std::int64_t spent = 0;
  const Exceedance found =
      seek_failures(reliability_options, state_of(1, bounded, 1, &spent), fitter_of(bounded, 0), 1)
          .fragility.back()
          .interval();
  CHECK(found.probability == (offset > 0 ? 1 : 0));
  CHECK(found.high - found.low > 0);
  CHECK(found.high - found.low < 0.02);
  CHECK(spent < 4000);
}

TEST_CASE("rounds go on until the precision is reached, or the samples are spent") {
  ReliabilityOptions reliability_options =
      inquiry_by(GENERATE(Scheme::subset, Scheme::importance), 500);
  reliability_options.precision = 0.08;
  reliability_options.max_samples = GENERATE(2700, 1'000'000);
  std::int64_t spent = 0;
  const Exceedance found =
      seek_failures(reliability_options, state_of(2, plane_at(2.5), 1, &spent), {}, 1)
          .fragility.back()
          .interval();
  CHECK(spent <= reliability_options.max_samples);
  CHECK((found.precision() <= 0.08) == (reliability_options.max_samples > 2700));
  CHECK(found.probability == Approx(normal_cdf(-2.5)).margin(found.high - found.low));
}

TEST_CASE("Sobol's indices of Ishigami's function lie within their intervals") {
  const auto ishigami = [](std::span<const Trial> trials) {
    std::vector<Response> all;
    for (const Trial& trial : trials) {
      const auto x = [&](int i) {
        return std::numbers::pi * (2 * normal_cdf(trial.normals[i]) - 1);
      };
      const double y =
          std::sin(x(0)) * (1 + 0.1 * std::pow(x(2), 4)) + 7 * std::pow(std::sin(x(1)), 2);
      all.push_back({static_cast<float>(20 + y)});
    }
    return all;
  };
  constexpr std::array first{0.313905, 0.442411, 0.0};
  constexpr std::array total{0.557589, 0.442411, 0.243684};
  int held = 0;
  for (int seed = 0; seed < 20; ++seed) {
    const auto found = sobol_indices({3, 1, false, ishigami}, {{0}, {1}, {2}}, 2048, seed);
    for (std::size_t i = 0; i < 3; ++i) {
      for (const auto& [index, exact] :
           {std::pair(found[i].first, first.at(i)), {found[i].total, total.at(i)}}) {
        held += index.low <= exact && exact <= index.high ? 1 : 0;
        CHECK(index.high - index.low < 0.2);
      }
    }
  }
  CHECK(held >= 0.9 * 120);
}

TEST_CASE("noise has a Sobol index of its own, and subset simulation allows for it") {
  const LimitState noisy = with_noise(state_of(2, plane_at(3)));
  CHECK(sobol_indices(noisy, {{0}}, 4096, 1).at(1).total.value == Approx(0.64).margin(0.04));
  CHECK(holds(seek_failures(inquiry_by(Scheme::subset, 4000), noisy, {}, 1).fragility.back(),
              normal_cdf(-3)));
}

TEST_CASE("the least remedy is near the exact one, and errs on the safe side") {
  ReliabilityOptions reliability_options =
      inquiry_by(GENERATE(Scheme::monte_carlo, Scheme::importance), 1000);
  reliability_options.target_index = 3.5;
  const auto treated = [](Retrofit added) { return state_of(2, plane_at(2 + added.percent / 20)); };
  const Estimate untreated = Estimate::counted(23, 1000);
  const auto least =
      search_remedy(reliability_options, Remedy::mass, untreated, treated, {}, 1).min_percent;
  CHECK(least >= 30);
  CHECK(least <= 35);
  if (reliability_options.scheme == Scheme::monte_carlo) {
    const auto safe = [](Retrofit) { return state_of(2, plane_at(4.5)); };
    CHECK(search_remedy(reliability_options, Remedy::mass, Estimate::counted(0, 100), safe, {}, 1)
              .min_percent == 0);
  }
  const auto useless = [](Retrofit) { return state_of(2, plane_at(2)); };
  CHECK_FALSE(
      search_remedy(reliability_options, Remedy::mass, untreated, useless, {}, 1).min_percent);
  // Only 27 to 33 % will do.
  const auto narrow = [](Retrofit added) {
    return state_of(2, plane_at(std::max(2.0, 3.8 - std::abs(added.percent - 30) / 10)));
  };
  CHECK(search_remedy(reliability_options, Remedy::mass, untreated, narrow, {}, 1)
            .min_percent.value_or(0) == Approx(28.5).margin(1.5));
}

TEST_CASE(
    "a bridge that cannot fail meets its target by every method, within a few thousand trials") {
  const Surface surface = GENERATE(values<Surface>(
      {plane_at(30), [](auto u) { return std::tanh(u[0]) - 2; }, [](auto /*u*/) { return -1.0; }}));
  std::int64_t spent = 0;
  const LimitState state = state_of(2, surface, 1, &spent);
  ReliabilityOptions reliability_options = with_target();
  reliability_options.target_index = GENERATE(3.7, 6.5);
  CHECK(reliability_options.is_met_by(
      settle(reliability_options, state, 20'000, 1).fragility.back()));
  CHECK(spent <= 1600);
  reliability_options.samples = 500;
  for (const Scheme scheme : {Scheme::subset, Scheme::importance, Scheme::surrogate}) {
    reliability_options.scheme = scheme;
    const RareFailures found = seek_failures(reliability_options, state, fitter_of(surface, 0), 1);
    CHECK(reliability_options.is_met_by(found.fragility.back()));
    CHECK(found.scheme == Scheme::importance);
  }
}

TEST_CASE("no method misses failures to which no slope leads") {
  const Surface cliff = [](auto u) { return u[0] < -3.5 ? 1 : 0.1 * u[0] + 0.5 * u[1] - 4; };
  const Surface blind = [](auto u) { return 0.1 * u[0] + 0.5 * u[1] - 4; };
  const ReliabilityOptions reliability_options = with_target(
      inquiry_by(GENERATE(Scheme::subset, Scheme::importance, Scheme::surrogate), 1000));
  const RareFailures found =
      seek_failures(reliability_options, state_of(3, cliff), fitter_of(blind, 0), 1);
  CHECK(found.scheme == Scheme::importance);
  CHECK(found.fragility.back().probability == Approx(normal_cdf(-3.5)).epsilon(0.3));
}

TEST_CASE("settling takes few trials where the answer is clear, and more as the target nears") {
  const auto [index, settlement, least, most] =
      GENERATE(table<double, Settlement, int, int>({{-1, Settlement::missed, 0, 3000},
                                                    {3, Settlement::missed, 0, 3000},
                                                    {3.7, Settlement::open, 9000, 9000},
                                                    {3.74, Settlement::met, 2000, 9000},
                                                    {4.5, Settlement::met, 0, 1600}}));
  std::int64_t spent = 0;
  const ReliabilityOptions reliability_options = with_target();
  const Estimate found =
      settle(reliability_options, state_of(4, plane_at(index), 1, &spent), 9000, 1)
          .fragility.back();
  CHECK(reliability_options.settlement(found) == settlement);
  CHECK(least <= spent);
  CHECK(spent <= most);
}

TEST_CASE("settling keeps to the fewest trials that it may be given") {
  std::int64_t spent = 0;
  settle(with_target(), with_noise(state_of(2, plane_at(3.7), 1, &spent)), min_settling_trials, 1);
  CHECK(spent == min_settling_trials);
}

TEST_CASE("every method for rare failures finds the highest speed that meets the target") {
  const LimitState state = state_of(2, plane_at(2), 10);
  const ReliabilityOptions reliability_options = with_target(inquiry_by(
      GENERATE(Scheme::monte_carlo, Scheme::subset, Scheme::importance, Scheme::surrogate), 500));
  const Fragility curve =
      (reliability_options.seeks_rare_failures()
           ? seek_failures(reliability_options, state, fitter_of(plane_at(2), 0), 1)
           : settle(reliability_options, state, 20'000, 1))
          .fragility;
  for (int below = 0; below < 10; ++below)
    CHECK(reliability_options.is_met_by(curve[9 - below]) == (below >= 4));
}

TEST_CASE("settling copes with many inputs, whether few or all of them matter") {
  const std::size_t mattering = GENERATE(2, 40);
  const Surface plane = [&](auto u) {
    return std::reduce(u.begin(), u.begin() + mattering) / std::sqrt(mattering) - 4.2;
  };
  const Estimate found = settle(with_target(), state_of(40, plane), 6000, 1).fragility.back();
  CHECK(found.probability == Approx(normal_cdf(-4.2)).margin(found.interval().high / 2));
  CHECK(with_target().is_met_by(found));
}

TEST_CASE("a failure by noise alone is never ruled out by too few trials, unless it is far off") {
  const std::size_t dimensions = GENERATE(1, 3);
  const ReliabilityOptions reliability_options = with_target();
  const auto found = [&](double index, std::uint64_t seed) {
    const Surface surface = [=](auto u) {
      return u.back() + (u.size() > 1 ? 0.1 * u[0] : 0) - index;
    };
    return settle(reliability_options, with_noise(state_of(dimensions, surface)), 2000, seed)
        .fragility.back();
  };
  for (int seed = 0; seed < 5; ++seed) {
    CHECK(found(3.6, seed).interval().high > normal_cdf(-3.6));
    CHECK(reliability_options.is_met_by(found(9, seed)));
  }
}

TEST_CASE("the powers of several ways of failing make them scatter alike") {
  const std::array ways{state_of(2, [](auto u) { return u[0] - 4; }),
                        state_of(2, [](auto u) { return u[1] / 20 - 1; }),
                        state_of(2, [](auto /*u*/) { return -1.0; })};
  const std::vector<double> powers = levelling_powers(ways, 1);
  CHECK(powers[0] == 1);
  CHECK(powers[1] == Approx(20).epsilon(0.2));
  CHECK(powers[2] > 1000);
}

TEST_CASE(
    "a way of failing that is always zero, or far off, does not raise the nearest to nothing") {
  const std::array ways{state_of(2, [](auto /*u*/) { return -1e9; }),
                        state_of(2, [](auto u) { return 10 * u[0] - 100; }),
                        state_of(2, [](auto u) { return u[1] / 10 - 0.4; })};
  const std::vector<double> powers = levelling_powers(ways, 1);
  CHECK(powers[0] == 1);
  CHECK(powers[1] < 0.02);
  CHECK(powers[2] == 1);
}

TEST_CASE("a count keeps a search that is right, and replaces one that missed a way of failing") {
  ReliabilityOptions options;
  options.target_index = 3.7;
  const Fragility claimed{Estimate{normal_cdf(-4.2), 4e6}};
  const auto confirmed = [&](const Surface& truth) {
    RareFailures found{.fragility = claimed,
                       .levels{},
                       .design_points{},
                       .surrogate{},
                       .scheme = Scheme::importance};
    confirm_by_counting(options, state_of(3, truth), 1, found);
    return found;
  };
  CHECK(confirmed(plane_at(4.2)).fragility[0].probability == claimed[0].probability);

  const RareFailures found =
      confirmed([](auto u) { return std::max(plane_at(4.2)(u), u[2] - 3.3); });
  CHECK(found.scheme == Scheme::monte_carlo);
  CHECK(holds(found.fragility[0], normal_cdf(-3.3) + normal_cdf(-4.2)));
}
