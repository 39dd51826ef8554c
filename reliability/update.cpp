// The posterior along one line, by adaptive quadrature.
#include "reliability/update.hpp"

#include <algorithm>

namespace viaduct {
namespace {

using MisfitNode = PiecewiseNormal::Node;

/// The least of (t² + r²) / 2 between two nodes, where r is the misfit and is linear in t.
double min_energy(MisfitNode left, MisfitNode right) {
  const double run = right.at - left.at;
  const double rise = right.value - left.value;
  const double part =
      std::clamp(-(left.at * run + left.value * rise) / (run * run + rise * rise), 0.0, 1.0);
  return (std::pow(left.at + part * run, 2) + std::pow(left.value + part * rise, 2)) / 2;
}

/// Halves an interval until the misfit is straight within it, or its density is negligible.
void add_refined(const auto& node_at, MisfitNode left, MisfitNode right, double highest_energy,
                 PiecewiseNormal& density) {
  constexpr double tolerance = 0.02;  // in the logarithm of the density
  constexpr double max_rise = 30;     // so that an inflection cannot pass for a straight line
  constexpr double narrowest = 1e-7;
  const auto nearest = [](double a, double b) {
    return a * b < 0 ? 0 : std::min(std::abs(a), std::abs(b));
  };
  const double misfit = nearest(left.value, right.value);
  if (std::pow(nearest(left.at, right.at), 2) + misfit * misfit > 2 * highest_energy) return;
  const MisfitNode middle = node_at(std::midpoint(left.at, right.at));
  const double bow = std::abs(middle.value - std::midpoint(left.value, right.value));
  const bool is_straight =
      bow * std::max(1.0, misfit) < tolerance && std::abs(right.value - left.value) < max_rise;
  if (is_straight || right.at - left.at < narrowest) {
    density.add_misfit(left, middle);
    density.add_misfit(middle, right);
    return;
  }
  add_refined(node_at, left, middle, highest_energy, density);
  add_refined(node_at, middle, right, highest_energy, density);
}

}  // namespace

Normals Update::own_normals(std::span<const double> all) const {
  Normals own;
  own.reserve(surface.factors().size());
  for (const ResponseSurface::Factor& factor : surface.factors()) own.push_back(all[factor.input]);
  return own;
}

PiecewiseNormal Update::along(std::span<const double> foot) const {
  constexpr int half_nodes = 6;
  constexpr double step = 1.75;
  constexpr double negligible = 36;  // exp(-36) = 2e-16
  constexpr double worst_misfit = 1e6;
  const Normals start = own_normals(foot);
  const auto node_at = [&](double t) {
    const double misfit = (surface(shifted(start, t, slopes)) - measured.value) / measured.sd;
    return MisfitNode{t, std::clamp(misfit, -worst_misfit, worst_misfit)};
  };
  std::vector<MisfitNode> nodes{node_at(-half_nodes * step)};
  double energy = std::numeric_limits<double>::infinity();
  for (int i = 1 - half_nodes; i <= half_nodes; ++i) {
    nodes.push_back(node_at(i * step));
    energy = std::min(energy, min_energy(nodes.end()[-2], nodes.back()));
  }
  PiecewiseNormal density;
  for (std::size_t i = 1; i < nodes.size(); ++i)
    add_refined(node_at, nodes[i - 1], nodes[i], energy + negligible, density);
  return density;
}

}  // namespace viaduct
