// A mesh's skin as triangles and lines, with few enough vertices to be drawn in a page.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "formats/fe/mesh.hpp"

namespace viaduct::bridge {

/// Each vertex is a node, which stands for a cluster of nodes if the skin has been simplified.
struct DrawnSkin {
  using Vertex = std::uint16_t;
  using Line = std::array<Vertex, 2>;

  std::vector<fe::Node> nodes;                  ///< by vertex
  std::vector<std::vector<fe::Node>> clusters;  ///< by vertex
  std::vector<std::array<Vertex, 3>> triangles;
  std::vector<Line> members;  ///< rods and beams
  std::vector<Line> creases;  ///< free edges, folds and junctions
  std::vector<Line> seams;    ///< the other edges of elements; none if it has been simplified
  bool is_simplified = false;
};

/// `points` are the nodes' places, best in axes along the deck. With no facets, all nodes are
/// drawn. `most_vertices` is from 8 to 65,535.
DrawnSkin drawn_skin(std::span<const Vector3> points, std::span<const fe::Facet> facets,
                     std::size_t most_vertices);

}  // namespace viaduct::bridge
