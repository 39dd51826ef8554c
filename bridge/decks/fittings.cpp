// Point masses and footings in a mesh, and the damping that the soil gives each mode.
#include "bridge/decks/fittings.hpp"

#include <cmath>

namespace viaduct::bridge {

void add_point_masses(const Structure& structure, Mesh& mesh) {
  for (const auto& [x, y, mass] : structure.masses) {
    const std::size_t slice = interval_at(mesh.nodes, x);
    const double s = (x - mesh.nodes[slice]) / (mesh.nodes[slice + 1] - mesh.nodes[slice]);
    const Strand strand = strand_of(mesh, slice, y);
    auto type = std::make_shared<ElementType>(*strand.element->type);
    for (auto entry = type->mass.begin(); const Curves::Cubic& column : strand.cubics) {
      for (const Curves::Cubic& row : strand.cubics)
        *entry++ += mass * evaluate(row, s) * evaluate(column, s);
    }
    mesh.elements[strand.element - mesh.elements.data()].type = std::move(type);
  }
}

Dof add_soil_spring(const Footing& footing, const SoilSpring& spring, Mesh& mesh) {
  const Dof dof = mesh.new_unknown();
  auto type = std::make_shared<ElementType>(1);
  type->stiffness = {spring.stiffness};
  type->mass = {spring.inertia};
  mesh.elements.push_back({std::move(type), {dof}});
  mesh.soil.push_back({dof.unknown, spring, footing.extra_damping});
  return dof;
}

// A part damps a mode by its share of the strain energy. A dashpot c beside a spring k would add
// η/2 of its share, with η = ωc/k, if the footing moved as in the undamped mode. But the dashpot
// also holds the footing back, which divides that by 1 + η².
std::vector<double> extra_damping_of(const Structure& structure, const Mesh& mesh,
                                     const Eigenmodes& modes) {
  std::vector<double> ratios(modes.count(), structure.extra_damping);
  for (std::size_t m = 0; m < modes.count(); ++m) {
    const double frequency = modes.frequencies[m];
    for (const auto& [unknown, spring, extra_damping] : mesh.soil) {
      const double share = spring.stiffness * std::pow(modes.vector(m)[unknown] / frequency, 2);
      const double eta = frequency * spring.dashpot / spring.stiffness;
      ratios[m] += share * (extra_damping - structure.extra_damping + eta / 2 / (1 + eta * eta));
    }
  }
  return ratios;
}

}  // namespace viaduct::bridge
