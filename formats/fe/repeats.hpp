// What a model's files say twice. It is taken once, and must agree.
#pragma once

#include "formats/fe/results.hpp"

namespace viaduct::fe {

// Each fault is an InputError with no place.

/// A mesh that ignores an element that comes again. A twin would hide the faces of a solid.
class UniqueElements {
 public:
  explicit UniqueElements(Mesh& mesh);

  void add(Id id, Shape shape, std::span<const Id> nodes);

 private:
  Mesh* mesh_;
  std::set<std::pair<Id, std::size_t>> known_;  // each element's number, and a hash of its nodes
};

void set_once(Results& results, std::vector<float>& field, const Mesh& mesh, Node node,
              const Vector3& value);
void set_once(Solution& solution, Site site, std::string_view component, double value);
/// Adds a whole field. Its nodes may have had a force or a moment before, but not the same one.
void add_once(std::vector<NodalForce>& forces, std::span<const NodalForce> more);

/// The load case with this title. A new one gets the next free number.
LoadCase& load_case_named(Results& results, std::string_view title);

}  // namespace viaduct::fe
