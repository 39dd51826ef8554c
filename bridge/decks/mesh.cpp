// A deck cut into finite elements.
#include "bridge/decks/mesh.hpp"

#include <cblas.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/numerics.hpp"
#include "bridge/model/code_rules.hpp"

namespace viaduct::bridge {

std::vector<Rail> Mesh::rails(double offset) const {
  if (!is_plate) return {{offset, 0}};
  std::vector<Rail> both;
  for (const double side : {-0.5, 0.5}) {
    const double y = std::clamp(offset + side * track_gauge, edges.front(), edges.back());
    both.push_back({y, (y - offset) * skew});
  }
  return both;
}

void Mesh::add_spring(std::vector<Dof> dofs, double stiffness, std::vector<double> pattern) {
  if (stiffness == 0 || stiffness == rigid) return;
  auto type = std::make_shared<ElementType>(dofs.size());
  std::ranges::transform(pattern, type->stiffness.begin(), [=](double k) { return k * stiffness; });
  elements.push_back({std::move(type), std::move(dofs)});
}

void Mesh::add_spring(std::vector<Dof> dofs, double stiffness) {
  const std::size_t size = dofs.size();
  add_spring(std::move(dofs), stiffness, std::vector(size * size, 1.0));
}

Weights moved_dofs(const Mesh& mesh, std::size_t place, int end, SectionMotion motion) {
  const auto [lift, turn, roll] = motion;
  Weights moved{{0, lift}, {1, turn}, {2, roll}};
  if (mesh.is_plate) {
    moved = {{0, lift + roll * mesh.edges[place]},
             {1, roll},
             {2, lift + roll * mesh.edges[place + 1]},
             {3, roll},
             {4, turn},
             {6, turn}};
  }
  for (auto& [dof, size] : moved) dof += end * (mesh.is_plate ? 8 : 6);
  std::erase_if(moved, [](const auto& entry) { return entry.second == 0; });
  return moved;
}

Strand strand_of(const Mesh& mesh, std::size_t slice, double y) {
  const std::size_t i = interval_at(mesh.edges, y);
  const double t = (y - mesh.edges[i]) / (mesh.edges[i + 1] - mesh.edges[i]);
  const Element& element = mesh.slice(slice)[i];
  Strand strand{&element, std::vector<Curves::Cubic>(element.dofs.size())};
  for (const double* shape = element.type->shapes.data(); Curves::Cubic & cubic : strand.cubics) {
    for (std::size_t p = 0; p < 4; ++p) {
      cubic[p] = shape[p] + t * (shape[4 + p] + t * (shape[8 + p] + t * shape[12 + p]));
    }
    shape += 16;
  }
  return strand;
}

void add_deflection(const Mesh& mesh, Rail rail, double x, double factor, Weights& weights,
                    bool slope) {
  constexpr double position_tolerance = 1e-9;
  x -= rail.shift;
  if (x < -position_tolerance || x > mesh.nodes.back() + position_tolerance) return;
  const std::size_t slice = interval_at(mesh.nodes, x);
  const double h = mesh.nodes[slice + 1] - mesh.nodes[slice];
  const double s = (x - mesh.nodes[slice]) / h;
  const Strand strand = strand_of(mesh, slice, rail.y);
  for (auto cubic = strand.cubics.begin(); const Dof& dof : strand.element->dofs) {
    const Curves::Cubic& c = *cubic++;
    const double value = slope ? slope_of(c, s) / h : evaluate(c, s);
    if (!dof.held()) weights.emplace_back(dof.unknown, factor * dof.factor * value);
  }
}

Curves deflections_along(const Mesh& mesh, Rail rail, std::span<const double> vectors) {
  std::vector<double> breaks = mesh.nodes;
  for (double& x : breaks) x += rail.shift;
  Curves curves(vectors.size() / mesh.unknowns, std::move(breaks));
  const auto count = static_cast<int>(curves.count());
  std::vector<double> cubics;  // of each unknown that moves the rail
  std::vector<double> values;  // a row of curves for each of those
  std::vector<double> sums(4 * curves.count());
  for (std::size_t slice = 0; slice < mesh.slices(); ++slice) {
    const Strand strand = strand_of(mesh, slice, rail.y);
    cubics.clear();
    values.resize(strand.cubics.size() * count);
    for (auto cubic = strand.cubics.begin(); const Dof dof : strand.element->dofs) {
      const Curves::Cubic& own = *cubic++;
      if (dof.held() || own == Curves::Cubic{}) continue;
      cblas_dcopy(count, &vectors[dof.unknown], mesh.unknowns, &values[cubics.size() / 4 * count],
                  1);
      for (const double term : own) cubics.push_back(dof.factor * term);
    }
    cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, 4, count, cubics.size() / 4, 1,
                cubics.data(), 4, values.data(), count, 0, sums.data(), count);
    for (std::size_t power = 0; power < 4; ++power)
      std::copy_n(&sums[power * count], count, curves.terms(slice, power));
  }
  return curves;
}

double weighted_sum(const Weights& weights, std::span<const double> vector) {
  double sum = 0;
  for (const auto& [unknown, weight] : weights) sum += weight * vector[unknown];
  return sum;
}

std::vector<double> inertia_of(const Mesh& mesh, std::size_t slice, std::size_t place) {
  const auto& [type, dofs] = mesh.slice(slice)[place];
  std::vector<double> loads(dofs.size());
  for (const int end : {0, 1}) {
    for (const auto& [column, size] : moved_dofs(mesh, place, end, {.lift = 1})) {
      for (std::size_t row = 0; row < loads.size(); ++row)
        loads[row] += size * type->mass[column * loads.size() + row];
    }
  }
  return loads;
}

Weights deck_inertia(const Mesh& mesh) {
  const std::size_t across = mesh.slice(0).size();
  Weights weights(mesh.unknowns);
  std::map<std::pair<const ElementType*, std::size_t>, std::vector<double>> known;
  for (std::size_t i = 0; i < mesh.slices() * across; ++i) {
    std::vector<double>& loads = known[{mesh.elements[i].type.get(), i % across}];
    if (loads.empty()) loads = inertia_of(mesh, i / across, i % across);
    for (auto load = loads.begin(); const Dof& dof : mesh.elements[i].dofs) {
      if (!dof.held())
        weights[dof.unknown] = {dof.unknown, weights[dof.unknown].second + dof.factor * *load};
      ++load;
    }
  }
  return weights;
}

std::pair<SparseMatrix, SparseMatrix> matrices_of(const Mesh& mesh) {
  SparseMatrix stiffness{.order = mesh.unknowns, .rows{}, .columns{}, .values{}};
  SparseMatrix mass = stiffness;
  for_each_entry(mesh, [&](int row, int column, double k, double m) {
    stiffness.add(row, column, k);
    mass.add(row, column, m);
  });
  return {std::move(stiffness), std::move(mass)};
}

int pieces(double length, double longest_piece) {
  return std::max(1, static_cast<int>(std::ceil(std::min(length / longest_piece, 1e6) - 1e-9)));
}

void place_nodes(const Structure& structure, std::span<const int> slices, Mesh& mesh) {
  mesh.nodes = {0};
  for (auto count = slices.begin(); const Stretch& stretch : structure.stretches) {
    for (int i = 1; i <= *count; ++i) {
      mesh.nodes.push_back(std::lerp(stretch.start, stretch.end, static_cast<double>(i) / *count));
    }
    ++count;
  }
  for (const Support& support : structure.supports)
    mesh.supports.push_back(mesh.node_at(support.x));
}

}  // namespace viaduct::bridge
