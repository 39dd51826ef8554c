// Reactions and loads, told apart. CalculiX's RF is K·u at every node, and so holds both.
#pragma once

#include "formats/fe/results.hpp"

namespace viaduct::fe {

/// A spring, a dashpot or a gap between two nodes.
struct Spring {
  Node end = 0, other = 0;
  bool is_grounded = false;  ///< whether the other node is fixed
};

/// K·u of one mode or load case.
struct ElasticForces {
  /// At one node.
  struct Entry {
    Node node = 0;
    std::array<float, 3> force{};
  };

  Solution* solution = nullptr;
  bool is_mode = false;
  std::vector<NodalForce>* loads = nullptr;  ///< null for a mode, or if nodes are left out
  std::vector<Entry> entries;
};

/// Fills in the reactions and the loads, or neither if the supports cannot be found for certain.
/// A support's reaction lacks whatever load acts on its own node, which the file does not show.
void separate_forces(const Mesh& mesh, std::span<const Spring> springs,
                     std::span<const ElasticForces> all);

}  // namespace viaduct::fe
