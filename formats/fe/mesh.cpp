// The nodes and elements of a finite-element model.
#include "formats/fe/mesh.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace viaduct::fe {
namespace {

/// A solid's faces by their corners, of which a triangle's fourth is -1, and its edges in the order
/// of their middle nodes.
struct Topology {
  std::vector<std::array<int, 4>> faces;
  std::vector<std::array<int, 2>> edges;
};

const Topology& topology_of(Shape solid) {
  // clang-format off
  static const Topology tet{
      {{0, 1, 2, -1}, {0, 1, 3, -1}, {1, 2, 3, -1}, {2, 0, 3, -1}},
      {{0, 1}, {1, 2}, {0, 2}, {0, 3}, {1, 3}, {2, 3}}};
  static const Topology wedge{
      {{0, 1, 2, -1}, {3, 4, 5, -1}, {0, 1, 4, 3}, {1, 2, 5, 4}, {2, 0, 3, 5}},
      {{0, 1}, {1, 2}, {0, 2}, {3, 4}, {4, 5}, {3, 5}, {0, 3}, {1, 4}, {2, 5}}};
  static const Topology hex{
      {{0, 1, 2, 3}, {4, 5, 6, 7}, {0, 1, 5, 4}, {1, 2, 6, 5}, {2, 3, 7, 6}, {3, 0, 4, 7}},
      {{0, 1}, {1, 2}, {2, 3}, {0, 3}, {4, 5}, {5, 6}, {6, 7}, {4, 7}, {0, 4}, {1, 5}, {2, 6}, {3, 7}}};
  // clang-format on
  const std::size_t corners = traits_of(solid).corners;
  if (corners == 4) return tet;
  return corners == 6 ? wedge : hex;
}

/// One face of one solid, and the sorted corners by which its twin is found.
struct Face {
  std::array<Node, 4> key;
  std::uint32_t element, number;
};

Vector3 centre_of(const Mesh& mesh, std::span<const Node> nodes) {
  Vector3 sum;
  for (const Node node : nodes) sum += mesh.points()[node];
  return (1 / static_cast<double>(nodes.size())) * sum;
}

Facet facet_of(const Mesh& mesh, const Element& solid, std::array<int, 4> corners) {
  const std::span<const Node> nodes = mesh.nodes_of(solid);
  const ShapeTraits traits = traits_of(solid.shape);
  const std::size_t count = corners[3] < 0 ? 3 : 4;
  const bool is_quadratic = traits.nodes > traits.corners;
  const auto linear = static_cast<int>(count == 3 ? Shape::tri3 : Shape::quad4);
  Facet facet{static_cast<Shape>(linear + (is_quadratic ? 1 : 0)), true};
  const auto take_corners = [&] {
    for (std::size_t i = 0; i < count; ++i) facet.all_nodes[i] = nodes[corners[i]];
  };
  take_corners();
  if (dot(normal_of(mesh, facet), centre_of(mesh, facet.corners()) - centre_of(mesh, nodes)) < 0) {
    std::reverse(corners.begin(), corners.begin() + static_cast<int>(count));
    take_corners();
  }
  const auto& edges = topology_of(solid.shape).edges;
  for (std::size_t i = 0; is_quadratic && i < count; ++i) {
    const auto [low, high] = std::minmax(corners[i], corners[(i + 1) % count]);
    const auto edge = std::ranges::find(edges, std::array{low, high}) - edges.begin();
    facet.all_nodes[count + i] = nodes[traits.corners + edge];
  }
  return facet;
}

}  // namespace

Node Mesh::add_node(Id id, const Vector3& point) {
  constexpr double farthest = 1e12;
  if (!(norm(point) < farthest))
    throw InputError("node {} has no usable coordinates; write the file again", id);
  if (ids_.size() == max_nodes)
    throw InputError("the model has over {} nodes; save only those of the deck", max_nodes);
  const auto [entry, is_new] = by_id_.try_emplace(id, static_cast<Node>(ids_.size()));
  if (is_new) {
    ids_.push_back(id);
    points_.push_back(point);
  } else if (norm(points_[entry->second] - point) > 1e-5 * norm(point)) {
    throw InputError("node {} is given twice, at two places; give each node its own number", id);
  }
  return entry->second;
}

void Mesh::add_element(Id id, Shape shape, std::span<const Id> nodes) {
  if (elements_.size() == max_elements)
    throw InputError("the model has over {} elements; save only those of the deck", max_elements);
  if (nodes.size() != traits_of(shape).nodes) {
    throw InputError("element {} has {} nodes, where its type has {}; write the file again", id,
                     nodes.size(), traits_of(shape).nodes);
  }
  elements_.push_back({id, shape, static_cast<std::uint32_t>(connections_.size())});
  for (const Id own : nodes) {
    const auto node = find(own);
    if (!node) throw InputError("element {} has node {}, which is not listed; add it", id, own);
    connections_.push_back(*node);
  }
}

std::optional<Node> Mesh::find(Id id) const {
  if (ids_.empty()) return std::nullopt;
  // Most files number their nodes in a row.
  const auto guess = static_cast<std::uint64_t>(id) - static_cast<std::uint64_t>(ids_.front());
  if (guess < ids_.size() && ids_[guess] == id) return static_cast<Node>(guess);
  const auto entry = by_id_.find(id);
  return entry == by_id_.end() ? std::nullopt : std::optional(entry->second);
}

Vector3 normal_of(const Mesh& mesh, const Facet& facet) {
  const auto corner = [&](std::size_t i) {
    return mesh.points()[facet.corners()[i % facet.corners().size()]];
  };
  return cross(corner(2) - corner(0), corner(3) - corner(1));
}

std::vector<Facet> skin_of(const Mesh& mesh) {
  std::vector<Facet> skin;
  std::vector<Face> faces;
  for (std::uint32_t i = 0; i < mesh.elements().size(); ++i) {
    const Element& element = mesh.elements()[i];
    const std::span<const Node> nodes = mesh.nodes_of(element);
    if (traits_of(element.shape).dimension < 3) {
      std::ranges::copy(nodes, skin.emplace_back(Facet{element.shape}).all_nodes.begin());
      continue;
    }
    for (std::uint32_t number = 0; const auto& corners : topology_of(element.shape).faces) {
      Face& face = faces.emplace_back(Face{{}, i, number++});
      std::ranges::transform(corners, face.key.begin(),
                             [&](int corner) { return corner < 0 ? ~Node{} : nodes[corner]; });
      std::ranges::sort(face.key);
    }
  }
  std::ranges::stable_sort(faces, {}, &Face::key);
  for (std::size_t i = 0; i < faces.size(); ++i) {
    const auto is_twin = [&](std::size_t j) {
      return j < faces.size() && faces[j].key == faces[i].key;
    };
    if (is_twin(i - 1) || is_twin(i + 1)) continue;
    const Element& solid = mesh.elements()[faces[i].element];
    skin.push_back(facet_of(mesh, solid, topology_of(solid.shape).faces[faces[i].number]));
  }
  return skin;
}

}  // namespace viaduct::fe
