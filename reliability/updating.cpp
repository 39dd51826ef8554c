// Bayes' rule for one measurement.
//
// The update is a transport: it takes independent standard normals to the posterior, so every
// method of sampling can go on drawing those. Two things in it are approximate: the response
// surface that stands for the model, and the tables of the marginal density. Each is refined until
// it passes a test on fresh points, which reach into the tails. If either cannot pass its test,
// there is no update.
#include "reliability/updating.hpp"

#include <algorithm>

#include "reliability/likelihood_tables.hpp"
#include "reliability/limit_state.hpp"

namespace viaduct {
namespace {

using Factor = ResponseSurface::Factor;

/// Builds the update of one measurement. Its arguments must outlive it.
class UpdateBuilder {
 public:
  UpdateBuilder(const Measurement& measured, const Observable& quantity,
                std::span<const Distribution> inputs, const Dependence& prior)
      : quantity_(&quantity), inputs_(inputs), prior_(&prior), origin_(inputs.size()) {
    update_.measured = measured;
    for (const std::size_t input : prior.measured_inputs())
      extend(earlier_, prior.row_of(input, inputs.size()));
  }

  std::optional<Updating> build() {
    find_factors();
    if (factors_.empty()) return std::nullopt;
    const bool has_surface = fit_surface();
    Updating found = prediction();
    if (has_surface && tabulate()) found.update = std::move(update_);
    return found;
  }

 private:
  [[nodiscard]] Normals dependent(Normals normals) const {
    prior_->apply(normals);
    return normals;
  }
  [[nodiscard]] Normals drawn(std::int64_t number) const {
    return sobol_normals(inputs_.size(), 0, number * scrambles);
  }
  [[nodiscard]] PiecewiseNormal line_through(const Normals& point) const {
    return update_.along(dependent(projected_off(point, {&update_.direction, 1})));
  }
  /// The point, moved along the direction to its quantile of the posterior there.
  [[nodiscard]] Normals conditioned(const Normals& point) const {
    const double from = inner(point, update_.direction);
    return shifted(point, line_through(point).at(from) - from, update_.direction);
  }

  /// At the inputs' own normals.
  [[nodiscard]] std::optional<double> observe(const Normals& normals) const {
    std::vector<double> values(inputs_.size());
    std::ranges::transform(inputs_, normals, values.begin(), &Distribution::at);
    return (*quantity_)(values);
  }

  // Inputs whose effect is under the rounding of an eigenvalue have none.
  void find_factors() {
    constexpr double step = 2;
    constexpr double rounding = 1e-6;
    const std::optional<double> middle = observe(origin_);
    for (std::size_t i = 0; middle && i < inputs_.size(); ++i) {
      double change = 0;
      for (const double side : {-step, step})
        change +=
            std::abs(observe(scaled(axis_of(inputs_.size(), i), side)).value_or(*middle) - *middle);
      if (change > rounding * std::abs(*middle))
        factors_.push_back({i, inputs_[i], change / std::abs(*middle)});
    }
  }

  /// Gives whether the bridge at this point can be.
  bool record(const Normals& point) {
    const Normals normals = dependent(point);
    const std::optional<double> value = observe(normals);
    if (!value) return false;
    auto& own = observations_.emplace_back(Normals(), *value);
    for (const Factor& factor : factors_) own.normals.push_back(normals[factor.input]);
    return true;
  }

  // The error is taken on the posterior, and each test's points then serve the next surface.
  bool fit_surface() {
    constexpr double spread = 1.8;
    constexpr std::size_t tests = 24;
    const auto [value, sd] = update_.measured;
    const double tolerance = std::max(0.2 * sd, 1e-3 * std::abs(value));
    const std::size_t max_terms = 200 + 2 * factors_.size();
    std::int64_t number = 0;
    const auto next_point = [&] { return scaled(drawn(number++), spread); };
    for (std::size_t terms = factors_.size() + 1;; terms = std::min(5 * terms / 2, max_terms)) {
      for (std::size_t i = observations_.size(); i < 2 * terms + 4; ++i)
        record(update_.direction.empty() || i % 4 == 0 ? next_point() : conditioned(next_point()));
      update_.surface = {factors_, terms, observations_};
      if (!aim()) return false;
      double squares = 0;
      double count = 0;
      for (std::size_t i = 0; i < tests; ++i) {
        if (!record(conditioned(next_point()))) continue;
        squares +=
            std::pow(update_.surface(observations_.back().normals) - observations_.back().value, 2);
        ++count;
      }
      const double error = std::sqrt(squares / count);
      if (error < tolerance / 8) return true;
      if (terms == max_terms || update_.surface.terms() < terms) return error < tolerance;
    }
  }

  // The direction is the surface's gradient at the posterior's centre. It leaves alone the inputs
  // that earlier measurements depend on, so that their updates are the same all along a line.
  bool aim() {
    constexpr int passes = 3;
    constexpr double step = 0.5;
    Normals centre = origin_;
    for (int pass = 0; pass < passes; ++pass) {
      const Normals own = update_.own_normals(dependent(centre));
      Normals gradient = origin_;
      for (std::size_t i = 0; i < own.size(); ++i) {
        const auto beside = [&](double side) {
          return update_.surface(shifted(own, side, axis_of(own.size(), i)));
        };
        gradient = shifted(gradient, beside(step) - beside(-step), row_of(factors_[i]));
      }
      std::vector<Normals> basis = earlier_;
      if (!extend(basis, gradient)) return pass > 0;
      update_.direction = basis.back();
      update_.slopes.clear();
      for (const Factor& factor : factors_)
        update_.slopes.push_back(inner(row_of(factor), update_.direction));
      centre = conditioned(origin_);
    }
    return true;
  }

  [[nodiscard]] Normals row_of(const Factor& factor) const {
    return prior_->row_of(factor.input, inputs_.size());
  }

  /// What the model gave before this measurement.
  [[nodiscard]] Updating prediction() const {
    constexpr int samples = 8192;
    std::vector<double> values;
    double under = 0;
    for (int i = 0; i < samples; ++i) {
      values.push_back(update_.surface(update_.own_normals(dependent(drawn(i)))));
      under += normal_cdf((update_.measured.value - values.back()) / update_.measured.sd) / samples;
    }
    std::ranges::sort(values);
    return {std::nullopt, values[samples / 40], values[samples - samples / 40],
            2 * std::min(under, 1 - under)};
  }

  /// An orthonormal basis of where the marginal density can vary.
  [[nodiscard]] std::vector<Normals> basis_across() const {
    std::vector<Normals> basis{update_.direction};
    for (const Factor& factor : factors_) extend(basis, row_of(factor));
    for (const Normals& row : earlier_) extend(basis, row);
    basis.erase(basis.begin());
    return basis;
  }

  bool tabulate() {
    auto maps =
        tabulate_likelihood([&](const Normals& point) { return line_through(point).log_mass(); },
                            basis_across(), inputs_.size());
    if (maps) update_.across = std::move(*maps);
    return maps.has_value();
  }

  const Observable* quantity_;
  std::span<const Distribution> inputs_;
  const Dependence* prior_;
  Normals origin_;
  std::vector<Normals> earlier_;  // a basis of what earlier measurements depend on
  std::vector<Factor> factors_;
  std::vector<ResponseSurface::Observation> observations_;
  Update update_;
};

}  // namespace

std::optional<Updating> update_from(const Measurement& measured, const Observable& quantity,
                                    std::span<const Distribution> inputs, const Dependence& prior) {
  return UpdateBuilder(measured, quantity, inputs, prior).build();
}

}  // namespace viaduct
