// The methods of reliability on random bridges, against quadrature.
#include <fmt/format.h>
#include <catch2/catch.hpp>

#include "compute/discovery.hpp"
#include "neural/device_learner.hpp"
#include "neural/regression.hpp"
#include "reliability/analysis.hpp"
#include "tests/reliability/resonant_spans.hpp"

using namespace viaduct;
using namespace viaduct::bridge;

namespace {

/// A bridge, and its probability of failure by speed.
struct KnownBridge {
  ResonantSpan span;
  std::vector<double> truth;
};

std::vector<double> speeds_up_to(double top_kmh) {
  std::vector<double> speeds;
  for (int kmh = 144; kmh <= top_kmh; kmh += 4) speeds.push_back(kmh);
  return speeds;
}

std::vector<double> truth_of(const ResonantSpan& span, const SpanQuadrature& quadrature) {
  std::vector<double> truth(span.speeds_kmh.size());
  for (std::size_t i = 0; i < truth.size(); ++i)
    truth[i] = quadrature.probability(i, span.log_limit);
  return truth;
}

/// Its limit gives a probability between 1e-2 and the least. Two in three have a resonance beyond
/// the top speed, about as many deviations away as the failures are, if the trains have one.
KnownBridge random_bridge(std::uint64_t seed, double min_probability) {
  auto draw = [seed, stream = 0U](double low, double high) mutable {
    return std::lerp(low, high, uniform_draw(seed, 0, stream++));
  };
  const double probability = std::exp(draw(std::log(min_probability), std::log(1e-2)));
  const double length = std::array{10, 13, 16, 20, 24, 27, 32}.at(draw(0, 7));
  std::vector<int> trains(static_cast<int>(draw(1, 5)));
  for (int& train : trains) train = static_cast<int>(draw(1, 11));
  ResonantSpan span{{length, trains}, speeds_up_to(draw(240, 420))};
  span.stiffness_sd = draw(0.03, 0.15);
  span.mass_sd = draw(0.001, 0.07);
  span.load_sd = draw(0.015, 0.08);
  const double damping = draw(0.8, 2);
  span.damping_percent = std::array{Distribution::with_moments(Distribution::Kind::lognormal,
                                                               damping, draw(0.1, 0.3) * damping),
                                    Distribution::uniform(0.7 * damping, 1.5 * damping),
                                    Distribution::uniform(damping, damping)}
                             .at(seed / 3 % 3);
  span.dimensions += static_cast<int>(draw(0, 5));

  const double softest_hz = 80 / length;  // about the lower limit of EN 1991-2
  span.hz = softest_hz * draw(1, 2.2);
  const double beyond =
      std::exp(span.frequency_sd() * (draw(-1, 0.3) - normal_quantile(probability)));
  for (const double wavelength : span.signature.resonances_m()) {
    const double hz = span.speeds_kmh.back() / 3.6 / wavelength * beyond;
    if (seed % 3 > 0 && hz > softest_hz) span.hz = hz;
  }

  const SpanQuadrature quadrature(span);
  span.log_limit = 5;
  for (int halving = 0; halving < 14; ++halving) {
    const double higher = span.log_limit + std::ldexp(8, -halving);
    if (quadrature.probability(span.speeds_kmh.size() - 1, higher) > probability)
      span.log_limit = higher;
  }
  return {span, truth_of(span, quadrature)};
}

Predictor fit_network(const std::vector<Normals>& points, const std::vector<double>& values,
                      std::uint64_t seed) {
  return Regression(points, values, seed, [](const TrainingProblem& problem) {
    return learner_on(open_tensor_device(find_devices("cpu").front()), problem);
  });
}

/// As a study counts its own samples.
Fragility counted_by(const ReliabilityOptions& reliability_options, const LimitState& state,
                     std::uint64_t seed) {
  std::vector<Trial> trials(reliability_options.samples, {Normals(state.dimensions)});
  for (std::size_t sample = 0; sample < trials.size(); ++sample) {
    for (std::uint32_t i = 0; i < state.dimensions; ++i) {
      trials[sample].normals[i] =
          normal_quantile(reliability_options.scheme == Scheme::sobol ? sobol_draw(seed, sample, i)
                          : reliability_options.scheme == Scheme::latin_hypercube
                              ? latin_draw(seed, sample, i, reliability_options.samples)
                              : uniform_draw(seed, sample, i));
    }
  }
  const std::vector<Response> responses = state.respond(trials);
  std::array<std::int64_t, scrambles> failing{};
  Fragility found;
  for (int speed = 0; speed < state.speeds; ++speed) {
    for (std::size_t i = 0; i < responses.size(); ++i)
      failing.at(i % scrambles) += responses[i].first_failing == speed ? 1 : 0;
    found.push_back(reliability_options.scheme == Scheme::sobol
                        ? Estimate::scrambled(failing, reliability_options.samples)
                        : Estimate::counted(std::reduce(failing.begin(), failing.end()),
                                            reliability_options.samples));
  }
  return found;
}

/// With the default target. A method that counts has samples enough to see 1e-3.
ReliabilityOptions inquiry_named(std::string_view method) {
  ReliabilityOptions reliability_options;
  reliability_options.target_index = 3.7;
  reliability_options.settles = method == "settle";
  if (reliability_options.settles) return reliability_options;
  const auto scheme = std::ranges::find(scheme_names, method) - scheme_names.begin();
  reliability_options.scheme = static_cast<Scheme>(scheme);
  reliability_options.samples =
      reliability_options.seeks_rare_failures() ? usual_samples.at(scheme) : 8192;
  return reliability_options;
}

/// How one method fares on many bridges.
struct Scorecard {
  ReliabilityOptions reliability_options;
  int bridges = 0, covered = 0, far_too_low = 0, open = 0, false_passes = 0;
  int speeds = 0, covered_speeds = 0;  ///< of those whose probability is over 1e-9
  int right_permits = 0, unsafe_permits = 0, permits_far_too_low = 0;
  std::vector<std::int64_t> trials;

  [[nodiscard]] bool counts() const {
    return !reliability_options.settles && !reliability_options.seeks_rare_failures();
  }

  void add(const KnownBridge& bridge, std::uint64_t seed) {
    constexpr std::int64_t max_trials = 20'000;
    LimitState state = bridge.span.limit_state();
    state.respond = [respond = state.respond, &spent = trials.emplace_back()](auto batch) {
      spent += std::ssize(batch);
      return respond(batch);
    };
    judge(counts() ? counted_by(reliability_options, state, seed)
          : reliability_options.settles
              ? settle(reliability_options, state, max_trials, seed).fragility
              : seek_failures(reliability_options, state, fit_network, seed).fragility,
          bridge.truth);
  }

  void judge(const Fragility& found, const std::vector<double>& truth) {
    bool is_low = !counts() && found.back().probability < truth.back() / 3;
    bool holds = false;
    std::ptrdiff_t permitted = 0;
    for (std::size_t i = 0; i < truth.size(); ++i) {
      const Exceedance own = found[i].interval();
      holds = own.low <= truth[i] && truth[i] <= own.high;
      is_low = is_low || own.high < truth[i] / 3;
      if (own.high <= reliability_options.target()) permitted = static_cast<std::ptrdiff_t>(i) + 1;
      speeds += truth[i] > 1e-9;
      covered_speeds += truth[i] > 1e-9 && holds;
    }
    const auto due = std::ranges::upper_bound(truth, reliability_options.target()) - truth.begin();
    ++bridges;
    covered += holds;
    far_too_low += is_low;
    open += reliability_options.settlement(found.back()) == Settlement::open;
    false_passes +=
        reliability_options.is_met_by(found.back()) && truth.back() > reliability_options.target();
    right_permits += permitted == due;
    unsafe_permits += permitted > due;
    permits_far_too_low += permitted < due - 1;
  }
};

Scorecard scored(std::string_view method, int bridges) {
  static std::map<std::pair<int, bool>, KnownBridge> known;
  Scorecard card{inquiry_named(method)};
  for (int seed = 0; seed < bridges; ++seed) {
    const std::pair key(seed, card.counts());
    if (!known.contains(key)) known.emplace(key, random_bridge(seed, key.second ? 1e-3 : 1e-6));
    card.add(known.at(key), subseed(seed, 1));
  }
  return card;
}

}  // namespace

TEST_CASE("on random bridges, each method's interval holds the truth nine times in ten",
          "[.survey]") {
  const std::string method = GENERATE("monte_carlo", "latin_hypercube", "sobol", "subset",
                                      "importance", "surrogate", "settle");
  DYNAMIC_SECTION(method) {
    Scorecard own = scored(method, method == "surrogate" ? 100 : 200);
    std::ranges::sort(own.trials);
    fmt::print(
        "survey: method={} bridges={} covered={} far_too_low={} speeds={} covered_speeds={} "
        "open={} "
        "false_passes={} right_permits={} unsafe_permits={} permits_far_too_low={} "
        "median_trials={} "
        "most_trials={}\n",
        method, own.bridges, own.covered, own.far_too_low, own.speeds, own.covered_speeds, own.open,
        own.false_passes, own.right_permits, own.unsafe_permits, own.permits_far_too_low,
        own.trials[own.trials.size() / 2], own.trials.back());
    CHECK(own.covered >= 0.9 * own.bridges);
    CHECK(own.covered_speeds >= 0.9 * own.speeds);
    CHECK(own.far_too_low == 0);
  }
}

TEST_CASE("a few random bridges are settled, and none is permitted a speed far from its due") {
  const Scorecard own = scored("settle", 6);
  CHECK(own.covered >= 5);
  CHECK(own.far_too_low == 0);
  CHECK(own.false_passes == 0);
  CHECK(own.permits_far_too_low == 0);
}

// A stiffer deck accelerates a little more, and only one that is 3.5 deviations softer resonates.
TEST_CASE("subset simulation finds a resonance that lies in the tail, beyond a plateau") {
  ResonantSpan span{{20, {1, 3}}, speeds_up_to(300),          5.801, 0.09975, 0,
                    0.03998,      Distribution::uniform(1, 1)};
  span.log_limit = std::log(3.5 * 44'000);
  const double truth = SpanQuadrature(span).probability(span.speeds_kmh.size() - 1, span.log_limit);
  REQUIRE(truth == Approx(2.4e-4).epsilon(0.3));  // the table has only the first mode
  ReliabilityOptions reliability_options = inquiry_named("subset");
  reliability_options.samples = 1000;
  const Estimate found =
      seek_failures(reliability_options, span.limit_state(), {}, GENERATE(range(0, 6)))
          .fragility.back();
  CHECK(found.probability == Approx(truth).epsilon(0.5));  // over three standard errors
  CHECK_FALSE(reliability_options.is_met_by(found));
}
