// The Rayleigh-Ritz method for decks that differ a little from one that has been solved.
//
// A deck's matrices are linear in the stiffnesses and masses of its sections and supports. So each
// of these terms is projected once, and a deck's small matrices are a sum of the projections.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "bridge/decks/mesh.hpp"
#include "bridge/decks/sparse_system.hpp"

namespace viaduct::bridge {

/// Whether a deck has the centre's geometry, stiffnesses within a tenth of its, and masses within
/// a half. The method's errors are of the second order in these differences.
bool is_near(Structure centre, Structure other);

/// Meshes any structure of one geometry, with the same unknowns.
using Mesher = std::function<Mesh(const Structure&)>;

/// Some deflected shapes of one deck, in whose span the decks near it are solved.
class ReducedBasis {
 public:
  /// The shapes lie end to end. Those that depend on earlier ones are left out.
  ReducedBasis(Structure centre, Mesher mesher, std::span<const double> shapes);

  /// Of a deck near the centre, in the basis' coordinates.
  std::unique_ptr<SparseSystem> system_of(Structure structure);

  /// Vectors lie end to end.
  [[nodiscard]] std::vector<double> project(std::span<const double> loads) const;
  void expand(std::span<const double> coordinates, std::span<double> unknowns) const;

  [[nodiscard]] std::size_t unknowns() const { return unknowns_; }

 private:
  [[nodiscard]] std::vector<double> project(const Mesh& mesh, bool of_mass) const;
  /// One term's part of the centre's matrix.
  const std::vector<double>& projection_of(std::size_t term);
  void orthonormalise();

  Structure centre_;
  Mesher mesher_;
  std::size_t unknowns_, size_;
  std::vector<double> shapes_;                   // a row for each unknown
  std::array<std::vector<double>, 2> matrices_;  // the centre's stiffness and mass
  std::map<std::size_t, std::vector<double>> terms_;
};

/// For each mode of one mesh, the loads that it leaves unbalanced in another: K x - omega^2 M x.
std::vector<double> unbalanced_loads(const Mesh& mesh, const Eigenmodes& modes);

}  // namespace viaduct::bridge
