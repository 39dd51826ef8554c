// A deck with all its degrees of freedom, whatever its kind: what the direct method integrates.
#pragma once

#include <vector>

#include "base/sparse_matrix.hpp"
#include "bridge/model/curves.hpp"

namespace viaduct::bridge {

/// A line along the deck. In each piece its deflection is a sum of unknowns, each times a curve.
struct Line {
  Curves weights;
  std::vector<int> unknowns;  ///< by piece and curve; -1 for none

  void serialize(auto& archive) { archive(weights, unknowns); }
};

/// Weighted sums of unknowns. Sum i has the terms from starts[i] up to starts[i + 1].
struct Sums {
  std::vector<int> starts{0}, unknowns;
  std::vector<double> weights;

  void add(int unknown, double weight) {
    unknowns.push_back(unknown);
    weights.push_back(weight);
  }
  void end_sum() { starts.push_back(static_cast<int>(unknowns.size())); }

  void serialize(auto& archive) { archive(starts, unknowns, weights); }
};

/// The matrices of the normalised structure with all its degrees of freedom.
struct FullModel {
  SparseMatrix stiffness, mass;           ///< their lower triangles
  std::vector<double> shapes;             ///< of the kept modes, end to end
  std::vector<std::vector<Line>> tracks;  ///< each one's rails, which share its load equally
  Sums points;                            ///< their deflections
  Sums strokes;                           ///< of the study's attachments

  void serialize(auto& archive) { archive(stiffness, mass, shapes, tracks, points, strokes); }
};

}  // namespace viaduct::bridge
