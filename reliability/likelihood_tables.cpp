// Tabulating a smooth likelihood of standard normals.
#include "reliability/likelihood_tables.hpp"

#include <boost/math/statistics/univariate_statistics.hpp>

#include <algorithm>
#include <array>

#include "reliability/limit_state.hpp"

namespace viaduct {

Normals projected_off(Normals vector, std::span<const Normals> basis) {
  for (const Normals& unit : basis) vector = shifted(vector, -inner(vector, unit), unit);
  return vector;
}

bool extend(std::vector<Normals>& basis, const Normals& vector) {
  constexpr double rounding = 1e-7;
  const Normals rest = projected_off(vector, basis);
  if (length_of(rest) <= rounding * length_of(vector)) return false;
  basis.push_back(direction_of(rest));
  return true;
}

namespace {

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

/// Its likelihood must outlive it.
class TableBuilder {
 public:
  TableBuilder(const LogLikelihood& log_likelihood, std::size_t inputs)
      : log_likelihood_(&log_likelihood), origin_(inputs) {}

  // The marginal likelihood varies mostly in a few directions (Zahm and others, 2022). Up to three
  // get an exact table. With more, each of a series of tables takes the two directions in which
  // most is left over by those before it (Brennan and others, 2020).
  bool tabulate(const std::vector<Normals>& basis) {
    constexpr double good = 0.04, tolerable = 0.2;
    constexpr std::array<std::size_t, 3> nodes{121, 101, 45};
    constexpr std::size_t max_layers = 16;
    if (basis.empty()) return true;
    double error = marginal_error(basis);
    if (error < good / 4) return true;
    if (basis.size() <= nodes.size()) {
      TriangularMap map(basis, nodes.at(basis.size() - 1),
                        [&](const Normals& at) { return residual(at); });
      maps_.push_back(std::move(map));
      return marginal_error(basis) < tolerable;
    }
    for (std::size_t layer = 0; layer < max_layers && error > good; ++layer) {
      maps_.insert(maps_.begin(), next_layer(basis, layer));
      const double now = marginal_error(basis);
      if (now >= error) maps_.erase(maps_.begin());
      error = std::min(error, now);
    }
    return error < tolerable;
  }

  std::vector<TriangularMap> take() { return std::move(maps_); }

 private:
  [[nodiscard]] Normals drawn(std::int64_t number) const {
    return sobol_normals(origin_.size(), 0, number * scrambles);
  }

  /// The logarithm of the true marginal density over the tables', where they take this point.
  [[nodiscard]] double residual(Normals point) const {
    double tabulated = 0;
    for (const TriangularMap& map : maps_) tabulated += map.apply(point);
    return (*log_likelihood_)(point)-tabulated;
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
    const Normals any = drawn_trial(origin_.size(), 1, number).normals;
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

  const LogLikelihood* log_likelihood_;
  Normals origin_;
  std::vector<TriangularMap> maps_;
};

}  // namespace

std::optional<std::vector<TriangularMap>> tabulate_likelihood(const LogLikelihood& log_likelihood,
                                                              const std::vector<Normals>& basis,
                                                              std::size_t inputs) {
  TableBuilder builder(log_likelihood, inputs);
  return builder.tabulate(basis) ? std::optional(builder.take()) : std::nullopt;
}

}  // namespace viaduct
