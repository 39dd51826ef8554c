// The nodes of CalculiX's input, found again by the way that it numbers their expansions.
#include "formats/fe/frd_joints.hpp"

#include <boost/pending/disjoint_sets.hpp>

#include <algorithm>
#include <map>
#include <set>

namespace viaduct::fe {
namespace {

/// Where ccx's numbers for one node of the input start, and how many it uses: 3 for a shell, and 8
/// for a beam.
using Expansions = std::map<Id, int>;

void add_expansions(const Mesh& mesh, const Element& element, Expansions& expansions) {
  const ShapeTraits traits = traits_of(element.shape);
  if (traits.corners < 6) return;
  const auto id = [&](std::size_t i) { return mesh.ids()[mesh.nodes_of(element)[i]]; };
  const auto are_in_a_row = [&](std::array<std::size_t, 4> face) {
    return std::ranges::all_of(std::array{1, 2, 3},
                               [&](int i) { return id(face.at(i)) == id(face[0]) + i; });
  };
  const bool is_quadratic = traits.nodes > traits.corners;
  if (traits.corners == 8 && are_in_a_row({0, 3, 7, 4}) && are_in_a_row({1, 2, 6, 5})) {
    expansions[id(0)] = expansions[id(1)] = is_quadratic ? 8 : 4;
    if (is_quadratic) expansions[id(8)] = 4;
    return;
  }
  const std::size_t half = traits.corners / 2;
  std::vector<std::size_t> bottom;
  for (std::size_t i = 0; i < half; ++i) {
    bottom.push_back(i);
    if (is_quadratic) bottom.push_back(traits.corners + i);
  }
  if (std::ranges::all_of(bottom, [&](std::size_t i) { return id(i + half) == id(i) + 2; }))
    for (const std::size_t i : bottom) expansions[id(i)] = 3;
}

/// A solid of the input may be numbered like an expansion by chance, but not all that it is joined
/// to.
Expansions expansions_of(const Mesh& mesh) {
  boost::disjoint_sets_with_storage<> bodies(mesh.size());
  for (const Element& element : mesh.elements()) {
    for (const Node node : mesh.nodes_of(element))
      bodies.union_set(node, mesh.nodes_of(element)[0]);
  }
  std::map<std::size_t, Expansions> of_bodies;
  std::set<std::size_t> solids;
  for (const Element& element : mesh.elements()) {
    const std::size_t body = bodies.find_set(mesh.nodes_of(element)[0]);
    Expansions own;
    add_expansions(mesh, element, own);
    if (own.empty() && traits_of(element.shape).dimension == 3) solids.insert(body);
    of_bodies[body].merge(own);
  }
  Expansions all;
  for (auto& [body, own] : of_bodies) {
    if (!solids.contains(body)) all.merge(own);
  }
  return all;
}

/// The nodes of one expansion.
struct CrossSection {
  std::vector<Node> nodes;
  Vector3 centre;
};

CrossSection cross_section(const Mesh& mesh, Id first, int count) {
  CrossSection section;
  for (Id id = first; id < first + count; ++id)
    if (const auto node = mesh.find(id)) section.nodes.push_back(*node);
  for (const Node node : section.nodes)
    section.centre += (1 / static_cast<double>(section.nodes.size())) * mesh.points()[node];
  return section;
}

}  // namespace

std::optional<std::size_t> Joints::expansion_at(Vector3 point) const {
  std::optional<std::size_t> nearest;
  const auto distance = [&](std::size_t i) { return norm(all[i].centre - point); };
  for (std::size_t i = 0; i < all.size() && all[i].nodes != 1; ++i)
    if (distance(i) < 1.01 * all[i].radius && (!nearest || distance(i) < distance(*nearest)))
      nearest = i;
  return nearest;
}

Joints joints_of(const Mesh& mesh) {
  const Expansions expansions = expansions_of(mesh);

  constexpr auto none = ~std::uint32_t{};
  Joints joints{{}, std::vector(mesh.size(), none)};
  Vector3 centre;
  const auto distance = [&](Node node) { return norm(mesh.points()[node] - centre); };
  // The cross-sections of a knot are numbered one after another.
  for (const auto& [first, count] : expansions) {
    const CrossSection section = cross_section(mesh, first, count);
    const double rounding = 2e-5 * (norm(centre) + distance(section.nodes[0]));
    if (!joints.all.empty() && norm(section.centre - centre) <= rounding) {
      joints.all.back().is_knot = true;
    } else {
      joints.all.push_back({section.nodes[0], 0, section.centre});
    }
    centre = section.centre;
    Joint& joint = joints.all.back();
    for (const Node node : section.nodes) {
      if (joints.of_node[node] != none) continue;
      joints.of_node[node] = static_cast<std::uint32_t>(joints.all.size() - 1);
      ++joint.nodes;
      joint.radius = std::max(joint.radius, distance(node));
      if (distance(node) < distance(joint.middle)) joint.middle = node;
    }
  }
  for (Node node = 0; node < mesh.size(); ++node) {
    if (joints.of_node[node] != none) continue;
    joints.of_node[node] = static_cast<std::uint32_t>(joints.all.size());
    joints.all.push_back({node, 1, mesh.points()[node]});
  }
  return joints;
}

}  // namespace viaduct::fe
