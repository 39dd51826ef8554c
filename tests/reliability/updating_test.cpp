// Posteriors after a measurement, against closed forms and quadrature.
#include <catch2/catch.hpp>

#include <complex>

#include "reliability/analysis.hpp"
#include "reliability/updating.hpp"
#include "tests/reliability/resonant_spans.hpp"
#include "tests/support/cases.hpp"

using namespace viaduct;
using namespace viaduct::bridge;

namespace {

using Values = std::span<const double>;

Distribution lognormal_of(double mean, double cov) {
  return Distribution::with_moments(Distribution::Kind::lognormal, mean, cov * mean);
}

Distribution normal_of(double mean, double sd) {
  return Distribution::with_moments(Distribution::Kind::normal, mean, sd);
}

/// Inputs, and what has been measured of them.
struct MeasuredInputs {
  using Quantity = std::function<double(Values)>;

  explicit MeasuredInputs(std::vector<Distribution> all, const std::vector<Correlation>& pairs = {})
      : inputs(std::move(all)), prior(Dependence::of(pairs).value()), posterior(prior) {}

  void measure(const Quantity& quantity, Measurement measured) {
    const auto counted = [&](Values values) {
      ++calls;
      return quantity(values);
    };
    posterior.add(update_from(measured, counted, inputs, posterior).value().update.value());
    readings.emplace_back(quantity, measured);
  }

  [[nodiscard]] Normals values_at(Normals normals, const Dependence& dependence) const {
    dependence.apply(normals);
    std::ranges::transform(inputs, normals, normals.begin(), &Distribution::at);
    return normals;
  }

  /// Of the prior times the likelihoods, at the prior's independent normals.
  [[nodiscard]] double log_density(const Normals& normals) const {
    const Normals values = values_at(normals, prior);
    double squares = inner(normals, normals);
    for (const auto& [quantity, measured] : readings)
      squares += std::pow((quantity(values) - measured.value) / measured.sd, 2);
    return -squares / 2;
  }

  /// The probability of an event, by the midpoint rule. It takes two inputs, and its grid is turned
  /// so that no event's edge follows a row.
  [[nodiscard]] double by_quadrature(const std::function<bool(Values)>& event) const {
    constexpr int cells = 350;
    constexpr double reach = 7;
    const auto middle = [](int cell) { return reach * ((2.0 * cell + 1) / cells - 1); };
    double within = 0;
    double all = 0;
    for (int i = 0; i < cells * cells; ++i) {
      const auto turned = std::polar(1.0, 0.4) * std::complex(middle(i / cells), middle(i % cells));
      const Normals normals{turned.real(), turned.imag()};
      const double density = std::exp(log_density(normals));
      all += density;
      if (density > 1e-16 && event(values_at(normals, prior))) within += density;
    }
    return within / all;
  }

  /// The same by importance sampling, through the updates.
  [[nodiscard]] double by_sampling(const std::function<double(Values)>& utilisation) const {
    const auto respond = [&](std::span<const Trial> trials) {
      std::vector<Response> all;
      for (const Trial& trial : trials) {
        const auto own = static_cast<float>(utilisation(values_at(trial.normals, posterior)));
        all.push_back(own > 1 ? Response{own, 0, 0} : Response{own, 1, own});
      }
      return all;
    };
    ReliabilityOptions reliability_options;
    reliability_options.scheme = Scheme::importance;
    reliability_options.samples = 6000;
    return seek_failures(reliability_options, {inputs.size(), 1, false, respond}, {}, 1)
        .fragility.back()
        .probability;
  }

  std::vector<Distribution> inputs;
  Dependence prior, posterior;
  std::vector<std::pair<Quantity, Measurement>> readings;
  int calls = 0;
};

double hz_of(double stiffness, double mass) {
  return std::numbers::pi / (2 * 20 * 20) * std::sqrt(stiffness / mass);
}

/// The posterior's expectation of each function, by weighting Sobol's points from a wider prior.
std::vector<double> weighted_means(const MeasuredInputs& model,
                                   const std::vector<MeasuredInputs::Quantity>& functions) {
  constexpr int samples = 1 << 17;
  constexpr double spread = 1.4;
  std::vector<double> sums(functions.size());
  double total = 0;
  for (int i = 0; i < samples; ++i) {
    const Normals drawn = sobol_normals(model.inputs.size(), 7, i * scrambles);
    const Normals point = scaled(drawn, spread);
    const double weight = std::exp(model.log_density(point) + inner(drawn, drawn) / 2);
    if (weight < 1e-12) continue;
    total += weight;
    const Normals values = model.values_at(point, model.prior);
    for (std::size_t k = 0; k < sums.size(); ++k) sums[k] += weight * functions[k](values);
  }
  return scaled(sums, 1 / total);
}

/// Of a sum of the inputs' logarithms: its probability beyond 3.5 deviations of the posterior.
void check_tails(const MeasuredInputs& model, const Normals& powers) {
  const auto sum = [&](Values values) {
    return std::inner_product(powers.begin(), powers.end(), values.begin(), 0.0, std::plus(),
                              [](double power, double x) { return power * std::log(x); });
  };
  std::vector<double> drawn(4096);
  for (int i = 0; double& own : drawn)
    own = sum(model.values_at(sobol_normals(powers.size(), 3, scrambles * i++), model.posterior));
  std::ranges::sort(drawn);
  const double median = drawn[drawn.size() / 2];
  const double farthest = drawn.back();
  const auto truth = weighted_means(model, {[&](Values x) { return sum(x) > median; },
                                            [&](Values x) { return sum(x) > farthest; }});
  CHECK(truth[0] == Approx(0.5).margin(0.015));
  // Each side has a standard error of about 5 %.
  CHECK(model.by_sampling([&](Values x) { return std::exp(sum(x) - farthest); }) ==
        Approx(truth[1]).epsilon(0.2));
}

}  // namespace

TEST_CASE("a linear measurement gives Kalman's posterior, out to six deviations") {
  const double sd = GENERATE(5.0, 0.5, 1e-3);
  const std::vector inputs(3, normal_of(0, 1));
  const auto found =
      update_from({17, sd}, [](Values u) { return 10 + 3 * u[0] - 4 * u[2]; }, inputs, {});
  const double gain = 25 / (25 + sd * sd);
  CHECK(found->chance == Approx(2 * normal_cdf(-7 / std::hypot(5, sd))).epsilon(0.01));
  Dependence posterior;
  posterior.add(found->update.value());
  CHECK(posterior.groups(3) == std::vector<std::vector<std::size_t>>{{0, 2}, {1}});
  for (const double z : {-6.0, 0.0, 1.5, 6.0}) {
    Normals point{0.6 * z, 1.25, -0.8 * z};
    posterior.apply(point);
    const double spread = sd * std::sqrt(gain);
    CHECK(3 * point[0] - 4 * point[2] == Approx(7 * gain + z * spread).margin(0.002 * spread));
    CHECK(point[1] == 1.25);
  }
}

TEST_CASE("a measurement of a uniform input leaves its error's bell, cut off at the ends") {
  MeasuredInputs model({Distribution::uniform(9, 14)});
  model.measure([](Values x) { return x[0]; }, {10, 2});
  const auto bell = Distribution::with_moments(Distribution::Kind::normal, 10, 2, 9, 14);
  // The density along a line is right to 0.5 %.
  for (const double z : {-4.0, -1.0, 0.5, 3.0})
    CHECK(model.values_at({z}, model.posterior)[0] == Approx(bell.at(z)).epsilon(1e-3));
  CHECK_FALSE(update_from({10, 2}, [](Values) { return 3.0; }, model.inputs, {}));
}

TEST_CASE("a uniform stiffness and a lognormal mass have the true posterior, in its tails too") {
  MeasuredInputs model({lognormal_of(41'000, 0.06), Distribution::uniform(7e10, 1.1e11)},
                       {{0, 1, GENERATE(0.0, 0.6)}});
  model.measure([](Values x) { return hz_of(x[1], x[0]); }, {6.45, 0.05});
  CHECK(model.calls < 50);
  const auto utilisation = GENERATE(values<MeasuredInputs::Quantity>(
      {[](Values x) { return 31'500 / x[0]; }, [](Values x) { return x[0] / 42'800; },
       [](Values x) { return 6.23 / hz_of(x[1], x[0]); }}));
  const double truth = model.by_quadrature([&](Values x) { return utilisation(x) > 1; });
  CHECK(truth < 1e-3);
  CHECK(model.by_sampling(utilisation) == Approx(truth).epsilon(0.1));  // three standard errors
}

TEST_CASE("a very sharp measurement holds, however far out the other inputs are") {
  MeasuredInputs model({normal_of(41'000, 3000), Distribution::triangular(7e10, 8e10, 1.1e11)});
  model.measure([](Values x) { return hz_of(x[1], x[0]); }, {6, 1e-4});
  for (int i = 0; i < 50; ++i) {
    const Normals x = model.values_at(scaled(drawn_trial(2, 0, i).normals, 1.5), model.posterior);
    CHECK(hz_of(x[1], x[0]) == Approx(6).margin(6e-4));
  }
}

TEST_CASE("two measurements of correlated inputs give their joint posterior") {
  MeasuredInputs model({lognormal_of(41'000, 0.06), Distribution::uniform(7e10, 1.1e11),
                        Distribution::triangular(0.5, 1, 2.5)},
                       {{1, 2, -0.6}, {0, 1, 0.3}});
  model.measure([](Values x) { return x[2]; }, {1.5, 0.2});
  model.measure([](Values x) { return hz_of(x[1], x[0]); }, {6.0, 0.1});
  check_tails(model, GENERATE(Normals{-1, 0, -0.3}, Normals{0, 1, 0}));
}

TEST_CASE("a frequency that is no product of powers gives the true posterior in few calls") {
  // Ballast adds to the mass, and the bearings' flexibility to the beam's.
  MeasuredInputs model({normal_of(25'000, 1200), Distribution::uniform(8000, 20'000),
                        Distribution::uniform(7e10, 1.1e11), lognormal_of(4e11, 0.4)});
  model.measure([](Values x) { return hz_of(1 / (1 / x[2] + 1 / x[3]), x[0] + x[1]); },
                {5.7, 0.08});
  CHECK(model.calls < 450);
  check_tails(model, {-1, -0.3, 0, 0});
}

TEST_CASE("five bounded inputs, too many for one table, have the true posterior") {
  MeasuredInputs model({Distribution::uniform(7e10, 1.1e11), Distribution::uniform(0.9, 1.1),
                        Distribution::triangular(35'000, 38'000, 46'000), normal_of(1, 0.04),
                        Distribution::with_moments(Distribution::Kind::gumbel, 1, 0.05)});
  model.measure([](Values x) { return hz_of(x[0] * x[1], x[2] * x[3] * x[4]); }, {6.2, 0.1});
  check_tails(model, {0, 0, -1, -1, -1});
}

TEST_CASE("a quantity that no polynomial follows gives no update") {
  const std::vector inputs(2, lognormal_of(1, 0.1));
  const auto jumpy = [](Values x) { return x[0] * (std::sin(40 * x[1]) > 0 ? 1.1 : 0.9); };
  CHECK_FALSE(update_from({1, 0.01}, jumpy, inputs, {}).value().update);
}

TEST_CASE("a case's measured frequency gives its bridges the true posterior") {
  const BridgeCase input = case_of(
      "spans_m = 20\nmass_kg_per_m = { distribution = 'lognormal', mean = 41000, cov = 0.06 }\n"
      "EI_Nm2 = { distribution = 'uniform', low = 7e10, high = 1.1e11 }\n",
      {"measured.first_frequency_hz={value=6.45, sd=0.05}"});
  const std::vector<Variable>& variables = input.study.variables;
  MeasuredInputs model({*variables.at(0).distribution, *variables.at(1).distribution});
  model.posterior = input.study.dependence;
  model.readings.emplace_back([](Values x) { return hz_of(x[1], x[0]); }, Measurement{6.45, 0.05});

  // The deck fails under HSLM-A1 and A3 if it is light.
  const Signature signature(20, {1, 3});
  const auto utilisation = [&](Values x) {
    return std::exp(signature.envelope({144, 300}, hz_of(x[1], x[0]), 1).back()) / x[0] / 3.5;
  };
  const double truth = model.by_quadrature([&](Values x) { return utilisation(x) > 1; });
  REQUIRE(truth < 1e-4);
  CHECK(model.by_sampling(utilisation) == Approx(truth).epsilon(0.1));  // three standard errors
}
