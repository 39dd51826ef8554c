// A deck cut into finite elements: slices along it, each of one or more elements across.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "base/sparse_matrix.hpp"
#include "bridge/model/curves.hpp"
#include "bridge/model/structure.hpp"

namespace viaduct::bridge {

/// An element's degree of freedom: a multiple of one unknown, or held at zero.
struct Dof {
  int unknown = -1;
  double factor = 1;

  [[nodiscard]] bool held() const { return unknown < 0; }
  [[nodiscard]] Dof times(double more) const { return {unknown, more * factor}; }
};

/// The stiffness, mass and shape functions that equal finite elements share.
struct ElementType {
  explicit ElementType(std::size_t dofs)
      : stiffness(dofs * dofs), mass(dofs * dofs), shapes(16 * dofs) {}

  std::vector<double> stiffness, mass;
  std::vector<double> shapes;  ///< as fortran_bridge.h has them
};

/// One finite element: its type, and its degrees of freedom in the mesh.
struct Element {
  std::shared_ptr<const ElementType> type;
  std::vector<Dof> dofs;
};

/// A weighted sum of unknowns, or the loads that would do that much work.
using Weights = std::vector<std::pair<int, double>>;

/// A line along the deck, which reaches each slice when the track's centre is `shift` beyond it.
struct Rail {
  double y = 0, shift = 0;
};

/// A node of a leg: its depth below the deck, and its horizontal degree of freedom.
struct LegNode {
  double depth = 0;
  Dof sideways;
};

/// An unknown that the soil resists, and that soil's extra damping ratio.
struct SoilUnknown {
  int unknown;
  SoilSpring spring;
  double extra_damping;
};

/// The finite element model of a beam, a portal frame or a plate.
struct Mesh {
  int unknowns = 0;
  std::vector<double> nodes;          ///< the slices' ends, on the centre line
  std::vector<std::size_t> supports;  ///< their nodes
  std::vector<double> edges{0, 1};    ///< of a plate's elements; a beam's one is as wide as any y
  bool is_plate = false;
  double skew = 0;                ///< of the slices
  std::vector<Element> elements;  ///< slice by slice, and then legs and springs
  std::vector<std::vector<LegNode>> legs;
  std::vector<SoilUnknown> soil;
  std::vector<Dof> settlements;  ///< of each support's footing; held if it has none

  [[nodiscard]] std::size_t slices() const { return nodes.size() - 1; }
  [[nodiscard]] std::span<const Element> slice(std::size_t i) const {
    return std::span(elements).subspan(i * (edges.size() - 1), edges.size() - 1);
  }
  /// Those that share a track's load equally. On a beam, its centre line does for both.
  [[nodiscard]] std::vector<Rail> rails(double offset) const;

  [[nodiscard]] std::size_t node_at(double x) const {
    return std::ranges::lower_bound(nodes, x) - nodes.begin();
  }

  Dof new_unknown() { return {unknowns++}; }
  /// `pattern` times `stiffness`, unless that is zero or rigid.
  void add_spring(std::vector<Dof> dofs, double stiffness, std::vector<double> pattern);
  /// The same for a spring whose stroke is the sum of the degrees of freedom.
  void add_spring(std::vector<Dof> dofs, double stiffness);
};

/// A movement of a whole cross-section: down, about the axis across, and by y times `roll`.
struct SectionMotion {
  double lift = 0, turn = 0, roll = 0;
};

/// What that motion of a slice's start (0) or end (1) makes of the degrees of freedom of the
/// element at this place across it.
Weights moved_dofs(const Mesh& mesh, std::size_t place, int end, SectionMotion motion);

/// Where a rail crosses a slice: the element, and its deflection in each degree of freedom.
struct Strand {
  const Element* element;
  std::vector<Curves::Cubic> cubics;
};
Strand strand_of(const Mesh& mesh, std::size_t slice, double y);

/// Adds `factor` times the rail's deflection beside x, or its slope. Off the deck it has none.
void add_deflection(const Mesh& mesh, Rail rail, double x, double factor, Weights& weights,
                    bool slope = false);

/// The deflection along a rail under each of some vectors of unknowns, which lie end to end.
Curves deflections_along(const Mesh& mesh, Rail rail, std::span<const double> vectors);

double weighted_sum(const Weights& weights, std::span<const double> vector);

/// The loads on an element's degrees of freedom that give all of it a downward acceleration of 1.
std::vector<double> inertia_of(const Mesh& mesh, std::size_t slice, std::size_t place);
/// The same for the whole deck, without its legs and footings.
Weights deck_inertia(const Mesh& mesh);

/// Calls `take(row, column, stiffness, mass)` for each element's entries in the lower triangle.
template <class Take>
void for_each_entry(const Mesh& mesh, const Take& take) {
  for (const auto& [type, dofs] : mesh.elements) {
    for (std::size_t at = 0; const Dof& column : dofs) {
      for (const Dof& row : dofs) {
        const double factor = row.factor * column.factor;
        if (!column.held() && row.unknown >= column.unknown) {
          take(row.unknown, column.unknown, factor * type->stiffness[at], factor * type->mass[at]);
        }
        ++at;
      }
    }
  }
}

/// The lower triangles of the stiffness and of the mass.
std::pair<SparseMatrix, SparseMatrix> matrices_of(const Mesh& mesh);

/// How many equal pieces a length needs if none is to be longer than given.
int pieces(double length, double longest_piece);

/// Fills in the nodes and supports, with so many equal slices in each stretch.
void place_nodes(const Structure& structure, std::span<const int> slices, Mesh& mesh);

}  // namespace viaduct::bridge
