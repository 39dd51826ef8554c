// The Knothe-Rosenblatt map, from independent standard normals to a tabulated density.
#pragma once

#include <functional>

#include "reliability/vectors.hpp"

namespace viaduct {

/// Moves a point within a few orthonormal directions. Along each in turn, the point keeps its
/// quantile, in the density that is conditional on the directions before.
class TriangularMap {
 public:
  TriangularMap() = default;
  /// To the standard normal density times a likelihood, in the span of the directions. The table
  /// has so many nodes along each.
  TriangularMap(std::vector<Normals> directions, std::size_t nodes,
                const std::function<double(const Normals&)>& log_likelihood);

  /// Gives the logarithm of the density where the point arrives, over the standard normal one.
  [[nodiscard]] double apply(std::span<double> normals) const;

  void serialize(auto& archive) { archive(directions_, tables_); }

 private:
  std::vector<Normals> directions_;
  /// For each direction: the log-likelihood with the later directions integrated out, on a grid
  /// over it and the earlier ones. Its own index runs fastest.
  std::vector<std::vector<float>> tables_;
};

}  // namespace viaduct
