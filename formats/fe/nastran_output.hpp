// Nastran's results, whose rows have the same items in OUTPUT2 and in punch files.
#pragma once

#include "formats/fe/results.hpp"

namespace viaduct::fe::nastran {

enum class Quantity { displacement, reaction, load, element_force, element_stress };

constexpr bool is_nodal(Quantity quantity) { return quantity < Quantity::element_force; }

/// What a block of real rows holds, for one mode or one static subcase.
struct Heading {
  Quantity quantity{};
  std::int64_t number = 0;             ///< of the mode or of the subcase
  std::optional<double> eigenvalue{};  ///< ω², which only a mode has
  std::int64_t element_type = 0;
  bool is_in_basic_axes = false;        ///< and not in each node's own
  std::array<std::string, 3> titles{};  ///< TITLE, SUBTITLE and LABEL
};

struct RowLayout;

/// Stores the rows under one heading. A fault is an InputError with no place.
class OutputBlock {
 public:
  OutputBlock(const Heading& heading, const Mesh& mesh, Results& results);

  /// Whether any row can be of use.
  [[nodiscard]] bool is_wanted() const;
  /// Whether the row of this node or element is of use.
  [[nodiscard]] bool wants(Id id) const;
  /// A wanted row's items after its number: a node's six components, or an element's items. One
  /// that is not a real number may have any value.
  void add(Id id, std::span<const double> items);

 private:
  void add_displacement(Node node, const Vector3& translation, const Vector3& rotation);
  void add_force(Node node, const Vector3& force, const Vector3& moment);
  void add_element(Id id, std::span<const double> items);
  void check_same(const Vector3& known, const Vector3& again) const;

  const Heading& heading_;
  const Mesh& mesh_;
  Results& results_;
  Solution* solution_ = nullptr;
  std::vector<NodalForce>* forces_ = nullptr;
  std::unordered_map<Node, NodalForce> earlier_forces_;
  const RowLayout* layout_ = nullptr;
  Id last_element_ = 0;
};

/// Whether an eigenvalue is that of this mode, to the digits that the files have.
bool has_eigenvalue(const Mode& mode, double eigenvalue);

/// For a file whose results are all of other kinds.
[[noreturn]] void refuse_other_results();

}  // namespace viaduct::fe::nastran
