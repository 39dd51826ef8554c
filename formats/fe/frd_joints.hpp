// The nodes of CalculiX's input, found again in the solids to which it expands shells and beams.
#pragma once

#include "formats/fe/mesh.hpp"

namespace viaduct::fe {

/// The nodes that stand for one node of the input: that node itself, those through a shell's
/// thickness, or those of a beam's cross-section. Constraints pass forces between them, so only
/// the sum of their forces has a meaning.
struct Joint {
  Node middle = 0;  ///< the nearest to their centre
  std::uint32_t nodes = 0;
  Vector3 centre;
  double radius = 0;
  bool is_knot = false;  ///< whether several shells or beams meet, each with nodes of its own
};

/// All of a mesh's joints.
struct Joints {
  std::vector<Joint> all;  ///< the expansions first
  std::vector<std::uint32_t> of_node;

  /// The nearest that reaches a point.
  [[nodiscard]] std::optional<std::size_t> expansion_at(Vector3 point) const;
};

Joints joints_of(const Mesh& mesh);

}  // namespace viaduct::fe
