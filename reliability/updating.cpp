// Bayes' rule for one measurement.
//
// The update is a transport: it takes independent standard normals to the posterior, so every
// method of sampling can go on drawing those. Two things in it are approximate: the response
// surface that stands for the model, and the tables of the marginal density. Each is refined until
// it passes a test on fresh points, which reach into the tails. If either cannot pass its test,
// there is no update.
#include "reliability/updating.hpp"

#include <boost/math/statistics/univariate_statistics.hpp>

#include <algorithm>
#include <array>

#include "reliability/limit_state.hpp"

namespace viaduct {
namespace {

using Factor = ResponseSurface::Factor;

/// Less its parts along orthonormal directions.
Normals projected_off(Normals vector, std::span<const Normals> basis) {
  for (const Normals& unit : basis) vector = shifted(vector, -inner(vector, unit), unit);
  return vector;
}

/// Whether the vector added a direction to the orthonormal basis.
bool extend(std::vector<Normals>& basis, const Normals& vector) {
  constexpr double rounding = 1e-7;
  const Normals rest = projected_off(vector, basis);
  if (length_of(rest) <= rounding * length_of(vector)) return false;
  basis.push_back(direction_of(rest));
  return true;
}

/// The eigenvectors of the sum of g gᵀ, largest first, by power iteration and deflation.
std::vector<Normals> principal_directions(std::vector<Normals> gradients) {
  constexpr int iterations = 30;
  constexpr double flat = 2e-3;
  std::vector<Normals> found;
  for (;;) {
    Normals direction = std::ranges::max(gradients, {}, length_of);
    if (length_of(direction) < flat) return found;
    for (int i = 0; i < iterations; ++i) {
      Normals sum(direction.size());
      for (const Normals& own : gradients) sum = shifted(sum, inner(own, direction), own);
      direction = direction_of(sum);
    }
    for (Normals& own : gradients) own = projected_off(own, {&direction, 1});
    found.push_back(direction);
  }
}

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

  // The marginal likelihood varies mostly in a few directions (Zahm and others, 2022). Up to three
  // get an exact table. With more, each of a series of tables takes the two directions in which
  // most is left over by those before it (Brennan and others, 2020).
  bool tabulate() {
    constexpr double good = 0.04, tolerable = 0.2;
    constexpr std::array<std::size_t, 3> nodes{121, 101, 45};
    constexpr std::size_t max_layers = 16;
    const std::vector<Normals> basis = basis_across();
    if (basis.empty()) return true;
    double error = marginal_error(basis);
    if (error < good / 4) return true;
    if (basis.size() <= nodes.size()) {
      TriangularMap map(basis, nodes.at(basis.size() - 1),
                        [&](const Normals& at) { return residual(at); });
      update_.across.push_back(std::move(map));
      return marginal_error(basis) < tolerable;
    }
    for (std::size_t layer = 0; layer < max_layers && error > good; ++layer) {
      update_.across.insert(update_.across.begin(), next_layer(basis, layer));
      const double now = marginal_error(basis);
      if (now >= error) update_.across.erase(update_.across.begin());
      error = std::min(error, now);
    }
    return error < tolerable;
  }

  /// The logarithm of the true marginal density over the tables', where they take this point.
  [[nodiscard]] double residual(Normals point) const {
    double tabulated = 0;
    for (const TriangularMap& map : update_.across) tabulated += map.apply(point);
    return line_through(point).log_mass() - tabulated;
  }

  // The residual is averaged over the other directions, by two antithetic pairs of points.
  [[nodiscard]] TriangularMap next_layer(std::span<const Normals> basis, std::size_t layer) const {
    constexpr std::size_t nodes = 31;
    std::vector<Normals> directions = principal_directions(marginal_gradients(basis, layer));
    directions.resize(2, origin_);
    std::vector<Normals> offsets;
    for (const std::size_t number : {2 * layer, 2 * layer + 1}) {
      offsets.push_back(projected_off(drawn(number), directions));
      offsets.push_back(scaled(offsets.back(), -1));
    }
    return {directions, nodes, [&](const Normals& at) {
              double sum = 0;
              for (const Normals& offset : offsets) sum += residual(shifted(at, 1, offset));
              return sum / static_cast<double>(offsets.size());
            }};
  }

  // Each is limited in length, so that a cliff far out cannot choose the directions.
  [[nodiscard]] std::vector<Normals> marginal_gradients(std::span<const Normals> basis,
                                                        std::size_t layer) const {
    constexpr int samples = 96;
    constexpr double step = 0.3, steepest = 3;
    std::vector<Normals> gradients;
    for (int i = 0; i < samples; ++i) {
      const Normals point = tail_point(layer * samples + i, basis);
      const double here = residual(point);
      Normals gradient = origin_;
      for (const Normals& unit : basis) {
        const double beside = residual(shifted(point, step, unit));
        gradient = shifted(gradient, (beside - here) / step, unit);
      }
      gradients.push_back(scaled(direction_of(gradient), std::min(length_of(gradient), steepest)));
    }
    return gradients;
  }

  /// Such as lies around a design point, at a distance of up to 4 in any direction of the basis.
  [[nodiscard]] Normals tail_point(std::int64_t number, std::span<const Normals> basis) const {
    constexpr double farthest = 4;
    const Normals any = drawn_trial(inputs_.size(), 1, number).normals;
    const Normals outward = direction_of(shifted(any, -1, projected_off(any, basis)));
    return shifted(drawn(number), farthest * uniform_draw(2, number, 0), outward);
  }

  /// The relative error of the tables' density, as a root mean square.
  [[nodiscard]] double marginal_error(std::span<const Normals> basis) const {
    constexpr int samples = 512;
    std::vector<double> errors;
    errors.reserve(samples);
    for (int i = 0; i < samples; ++i) errors.push_back(residual(tail_point(i, basis)));
    return std::sqrt(boost::math::statistics::variance(errors));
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
