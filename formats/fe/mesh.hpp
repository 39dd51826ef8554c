// The nodes and elements of a finite-element model, in its file's own coordinates and units.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "base/vector3.hpp"

namespace viaduct::fe {

/// The number that a file gives a node or an element.
using Id = std::int64_t;
/// A node's place in a mesh's lists.
using Node = std::uint32_t;

constexpr std::size_t max_nodes = 5'000'000, max_elements = 10'000'000;

/// An element's form. Its nodes are in VTK's order, with the corners first. Either handedness will
/// do. A rod does not bend. Springs, masses and rigid links are no part of a mesh.
enum class Shape : std::uint8_t {
  rod,
  beam2,
  beam3,
  tri3,
  tri6,
  quad4,
  quad8,
  tet4,
  tet10,
  wedge6,
  wedge15,
  hex8,
  hex20
};

/// What all elements of one shape have in common.
struct ShapeTraits {
  std::size_t dimension, corners, nodes;
};

constexpr ShapeTraits traits_of(Shape shape) {
  // clang-format off
  constexpr auto all = std::to_array<ShapeTraits>({
      {1, 2, 2}, {1, 2, 2}, {1, 2, 3},
      {2, 3, 3}, {2, 3, 6}, {2, 4, 4}, {2, 4, 8},
      {3, 4, 4}, {3, 4, 10}, {3, 6, 6}, {3, 6, 15}, {3, 8, 8}, {3, 8, 20}});
  // clang-format on
  return all.at(static_cast<std::size_t>(shape));
}

/// One element of a mesh.
struct Element {
  Id id = 0;
  Shape shape{};
  std::uint32_t first = 0;  ///< of its nodes, in the mesh's list of all
};

/// A file's units of length and of force. Time is in seconds, which fixes the unit of mass.
struct Units {
  double metres = 1, newtons = 1;

  [[nodiscard]] double kilograms() const { return newtons / metres; }
};

/// Nodes and elements. A fault is an InputError with no place, which the reader adds.
class Mesh {
 public:
  /// A node may come again, but only at the same point.
  Node add_node(Id id, const Vector3& point);
  /// Its nodes must have been added.
  void add_element(Id id, Shape shape, std::span<const Id> nodes);

  [[nodiscard]] std::optional<Node> find(Id id) const;
  [[nodiscard]] std::size_t size() const { return ids_.size(); }
  [[nodiscard]] const std::vector<Id>& ids() const { return ids_; }
  [[nodiscard]] const std::vector<Vector3>& points() const { return points_; }
  [[nodiscard]] const std::vector<Element>& elements() const { return elements_; }
  [[nodiscard]] std::span<const Node> nodes_of(const Element& element) const {
    return std::span(connections_).subspan(element.first, traits_of(element.shape).nodes);
  }

  std::optional<Units> units;  ///< if a file says
  /// Of the nodes whose results the files give in axes of their own: those three unit vectors.
  std::unordered_map<Node, std::array<Vector3, 3>> node_axes;

 private:
  std::vector<Id> ids_;
  std::vector<Vector3> points_;
  std::unordered_map<Id, Node> by_id_;
  std::vector<Element> elements_;
  std::vector<Node> connections_;
};

/// A part of a model that can be seen: a rod, a beam, a shell, or a free face of a solid.
struct Facet {
  Shape shape{};             ///< of one or two dimensions
  bool is_of_solid = false;  ///< then its corners run anticlockwise, seen from outside
  std::array<Node, 8> all_nodes{};

  [[nodiscard]] std::span<const Node> nodes() const {
    return std::span(all_nodes).first(traits_of(shape).nodes);
  }
  [[nodiscard]] std::span<const Node> corners() const {
    return std::span(all_nodes).first(traits_of(shape).corners);
  }
};

std::vector<Facet> skin_of(const Mesh& mesh);
/// Of a surface. It is twice its area long.
Vector3 normal_of(const Mesh& mesh, const Facet& facet);

}  // namespace viaduct::fe
