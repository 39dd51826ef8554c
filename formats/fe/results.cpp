// The modes and static load cases of a finite-element model.
#include "formats/fe/results.hpp"

#include <algorithm>
#include <limits>

#include "base/error.hpp"

namespace viaduct::fe {
namespace {

constexpr std::size_t max_solutions = 5000, max_gibibytes = 8;

template <class Kind>
Kind& numbered(std::map<int, Kind>& all, int number, std::string_view plural) {
  if (all.size() == max_solutions && !all.contains(number))
    throw InputError("the model has over {} {}; save fewer", max_solutions, plural);
  return all[number];
}

std::array<float, 3> in_floats(const Vector3& value) {
  constexpr double largest = 1e30;
  if (!(norm(value) < largest))
    throw InputError("a result is not a finite number; solve the model again");
  return {static_cast<float>(value.x), static_cast<float>(value.y), static_cast<float>(value.z)};
}

}  // namespace

Mode& Results::mode(int number) { return numbered(modes, number, "modes"); }
LoadCase& Results::load_case(int number) { return numbered(load_cases, number, "load cases"); }

void Results::set(std::vector<float>& field, const Mesh& mesh, Node node, const Vector3& value) {
  if (field.empty()) {
    bytes_ += 3 * sizeof(float) * mesh.size();
    if (bytes_ > max_gibibytes << 30U) {
      throw InputError("the displacements need over {} GiB; save fewer nodes, modes or load cases",
                       max_gibibytes);
    }
    field.assign(3 * mesh.size(), std::numeric_limits<float>::quiet_NaN());
  }
  std::ranges::copy(in_floats(in_global_axes(mesh, node, value)), &field[std::size_t{3} * node]);
}

Vector3 in_global_axes(const Mesh& mesh, Node node, const Vector3& value) {
  if (mesh.node_axes.empty()) return value;
  const auto own = mesh.node_axes.find(node);
  if (own == mesh.node_axes.end()) return value;
  const auto& [first, second, third] = own->second;
  return value.x * first + value.y * second + value.z * third;
}

NodalForce nodal_force(const Mesh& mesh, Node node, const Vector3& force, const Vector3& moment) {
  return {node, in_floats(in_global_axes(mesh, node, force)),
          in_floats(in_global_axes(mesh, node, moment))};
}

}  // namespace viaduct::fe
