// The Knothe-Rosenblatt map, from independent standard normals to a tabulated density.
#include "reliability/triangular_map.hpp"

#include <algorithm>
#include <utility>

#include "reliability/piecewise_normal.hpp"

namespace viaduct {
namespace {

/// The equally spaced nodes along each direction of a table.
struct GridAxis {
  static constexpr double reach = 7.5;

  [[nodiscard]] double place(std::size_t node) const {
    return reach * (2 * static_cast<double>(node) / static_cast<double>(nodes - 1) - 1);
  }
  /// The node below a place, and how far it lies towards the next.
  [[nodiscard]] std::pair<std::size_t, double> cell(double at) const {
    const double position = std::max(at / reach + 1, 0.0) / 2 * static_cast<double>(nodes - 1);
    const std::size_t node = std::min(static_cast<std::size_t>(position), nodes - 2);
    return {node, position - static_cast<double>(node)};
  }
  [[nodiscard]] PiecewiseNormal density(const auto& row) const {
    PiecewiseNormal found;
    for (std::size_t i = 1; i < nodes; ++i)
      found.add_log_likelihood({place(i - 1), row[i - 1]}, {place(i), row[i]});
    return found;
  }

  std::size_t nodes;
};

}  // namespace

TriangularMap::TriangularMap(std::vector<Normals> directions, std::size_t nodes,
                             const std::function<double(const Normals&)>& log_likelihood)
    : directions_(std::move(directions)), tables_(directions_.size()) {
  constexpr double min_logarithm = -300;
  const GridAxis axis{nodes};
  const Normals origin(directions_.front().size());
  const double at_origin = log_likelihood(origin);
  tables_.back().resize(std::llround(std::pow(axis.nodes, directions_.size())));
  for (std::size_t index = 0; float& entry : tables_.back()) {
    Normals point = origin;
    for (std::size_t k = directions_.size(), rest = index++; k-- > 0; rest /= axis.nodes)
      point = shifted(std::move(point), axis.place(rest % axis.nodes), directions_[k]);
    // The corners, which are most of the grid, hold no probability.
    const bool matters = length_of(point) < GridAxis::reach + 2;
    entry = static_cast<float>(matters ? std::max(log_likelihood(point) - at_origin, min_logarithm)
                                       : min_logarithm);
  }
  for (std::size_t k = tables_.size() - 1; k > 0; --k) {
    for (std::size_t first = 0; first < tables_[k].size(); first += axis.nodes)
      tables_[k - 1].push_back(static_cast<float>(axis.density(&tables_[k][first]).log_mass()));
  }
}

double TriangularMap::apply(std::span<double> normals) const {
  const GridAxis axis{tables_.front().size()};
  std::vector<std::pair<std::size_t, double>> corners{{0, 1}};  // rows around it, with their shares
  double log_ratio = 0;
  for (std::size_t k = 0; k < directions_.size(); ++k) {
    std::vector<double> row(axis.nodes);
    for (const auto& [corner, share] : corners) {
      for (std::size_t i = 0; i < axis.nodes; ++i)
        row[i] += share * tables_[k][corner * axis.nodes + i];
    }
    const PiecewiseNormal density = axis.density(row);
    const double from = inner(normals, directions_[k]);
    const double to = density.at(from);
    for (std::size_t i = 0; i < normals.size(); ++i) normals[i] += (to - from) * directions_[k][i];

    const auto [node, part] = axis.cell(to);
    log_ratio += std::lerp(row[node], row[node + 1], part) - density.log_mass();
    for (const auto& [corner, share] : std::exchange(corners, {})) {
      corners.emplace_back(corner * axis.nodes + node, share * (1 - part));
      corners.emplace_back(corner * axis.nodes + node + 1, share * part);
    }
  }
  return log_ratio;
}

}  // namespace viaduct
