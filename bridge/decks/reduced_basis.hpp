// The Rayleigh-Ritz method for decks that differ a little from one that has been solved.
//
// A deck's matrices are linear in the stiffnesses and masses of its sections and supports. So each
// of these terms is projected once, and a deck's small matrices are a sum of the projections.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <vector>

#include "bridge/decks/deflections.hpp"
#include "bridge/decks/eigenmodes.hpp"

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

  /// Of a deck near the centre.
  Eigenmodes lowest(const Structure& structure, int modes);
  /// The same. The basis must outlive it, and its deflections.
  Deflector deflector(const Structure& structure);

 private:
  [[nodiscard]] std::vector<double> project(const Mesh& mesh, bool of_mass) const;
  /// Adds the loads' work in each shape.
  void project(const Weights& loads, double* forces) const;
  /// One term's part of the centre's matrix.
  const std::vector<double>& projection_of(std::size_t term);
  std::vector<double> matrix_of(Structure structure, bool of_mass);
  const Curves& shapes_along(Rail rail);
  void orthonormalise();

  Structure centre_;
  Mesher mesher_;
  Mesh mesh_;
  std::size_t unknowns_, size_;
  std::vector<double> shapes_;                   // a row for each unknown
  std::array<std::vector<double>, 2> matrices_;  // the centre's stiffness and mass
  std::map<std::size_t, std::vector<double>> terms_;
  std::map<std::pair<double, double>, Curves> along_rails_;
};

/// For each mode of one mesh, the loads that it leaves unbalanced in another: K x - omega^2 M x.
std::vector<double> unbalanced_loads(const Mesh& mesh, const Eigenmodes& modes);

}  // namespace viaduct::bridge
