// A model's modes and static load cases in SI, read side by side.
#pragma once

#include <unordered_map>
#include <valarray>

#include "bridge/fe/placed_mesh.hpp"
#include "formats/fe/results.hpp"

namespace viaduct::bridge {

/// One quantity in each of a model's solutions: its modes, by rising frequency and at unit modal
/// mass; its load cases; and three rigid motions, whose deflections are 1, x and y.
using SolutionRow = std::valarray<double>;

/// A force and a moment, in the site's axes.
struct Wrench {
  Vector3 force, moment;
};

/// A view of a model's results. Its arguments must outlive it. What the files lack is an
/// InputError with no place.
class Solutions {
 public:
  struct Mode {
    int number = 0;
    const fe::Mode* given = nullptr;
    double frequency = 0;  ///< circular
    double scale = 0;      ///< brings it to unit modal mass, once it is in SI
  };
  struct LoadCase {
    int number = 0;
    const fe::LoadCase* given = nullptr;
  };

  /// `modal_masses` stand in for the files', in the order of the modes' numbers.
  Solutions(const PlacedMesh& placed, const fe::Results& results,
            std::span<const double> modal_masses);

  [[nodiscard]] const std::vector<Mode>& modes() const { return modes_; }
  [[nodiscard]] const std::vector<LoadCase>& load_cases() const { return load_cases_; }
  [[nodiscard]] std::size_t column_of_case(std::size_t i) const { return modes_.size() + i; }
  [[nodiscard]] std::size_t first_rigid_column() const {
    return column_of_case(load_cases_.size());
  }
  [[nodiscard]] SolutionRow zeros() const { return SolutionRow(first_rigid_column() + 3); }
  /// Of every mode, at this node.
  [[nodiscard]] bool has_rotations(fe::Node node) const;

  /// A node's deflection under a unit load on it, as the modes give it.
  [[nodiscard]] double flexibility(fe::Node node) const;
  /// Zeros, but NaN in each load case that has no reactions.
  [[nodiscard]] SolutionRow no_reaction() const;
  /// Downwards. It is NaN in a load case that has no displacements there.
  SolutionRow deflection(const Interpolation& interpolation);
  /// NaN in a load case that lacks it.
  [[nodiscard]] SolutionRow value(fe::Site site, fe::Component component) const;
  /// Calls `take(column, node, wrench)` for each.
  void for_each_reaction(const auto& take) const {
    for (std::size_t column = 0; column < first_rigid_column(); ++column) {
      for (const fe::NodalForce& own : solution(column).reactions)
        take(column, own.node, wrench_of(own, scale(column)));
    }
  }
  [[nodiscard]] Wrench wrench_of(const fe::NodalForce& given, double factor = 1) const;
  /// Each mode's static coordinate under a load case's loads.
  [[nodiscard]] std::vector<double> modal_response(const fe::LoadCase& load_case) const;

 private:
  /// A node's deflection, and its slopes along x and y.
  using NodeRows = std::array<SolutionRow, 3>;

  [[nodiscard]] const fe::Solution& solution(std::size_t column) const;
  [[nodiscard]] double scale(std::size_t column) const {
    return column < modes_.size() ? modes_[column].scale : 1;
  }
  /// A translation and a rotation, in SI. Rotations that the files lack are zero.
  [[nodiscard]] std::array<Vector3, 2> motion(std::size_t column, fe::Node node) const;
  const NodeRows& rows_of(fe::Node node);

  const PlacedMesh* placed_;
  std::vector<Mode> modes_;
  std::vector<LoadCase> load_cases_;
  std::unordered_map<fe::Node, NodeRows> known_;
};

}  // namespace viaduct::bridge
