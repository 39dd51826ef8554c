// Point masses and footings in a mesh.
#include "bridge/decks/fittings.hpp"

#include "base/numerics.hpp"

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

}  // namespace viaduct::bridge
