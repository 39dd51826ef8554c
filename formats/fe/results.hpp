// The modes and static load cases of a finite-element model, in its files' own units.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "formats/fe/mesh.hpp"

namespace viaduct::fe {

/// What a stress or a section force measures.
enum class Dimension { stress, force, moment, force_per_length, moment_per_length };

/// A stress or a section force, by the name that a case gives it.
struct Component {
  std::string_view name;
  Dimension dimension;
};

/// Their axes and signs are those of the program that wrote them.
constexpr auto components = [] {
  using enum Dimension;
  // clang-format off
  return std::to_array<Component>({
      {"sxx", stress}, {"syy", stress}, {"szz", stress},
      {"sxy", stress}, {"syz", stress}, {"szx", stress},
      // A shell's two faces.
      {"sxx_top", stress}, {"syy_top", stress}, {"sxy_top", stress},
      {"sxx_bottom", stress}, {"syy_bottom", stress}, {"sxy_bottom", stress},
      // A beam's: at a node or at the element's start, and then at its end.
      {"N", force}, {"Vy", force}, {"Vz", force}, {"T", moment}, {"My", moment}, {"Mz", moment},
      {"N_end", force}, {"Vy_end", force}, {"Vz_end", force},
      {"T_end", moment}, {"My_end", moment}, {"Mz_end", moment},
      // A shell's, per width.
      {"nxx", force_per_length}, {"nyy", force_per_length}, {"nxy", force_per_length},
      {"qx", force_per_length}, {"qy", force_per_length},
      {"mxx", moment_per_length}, {"myy", moment_per_length}, {"mxy", moment_per_length}});
  // clang-format on
}();

/// A node or an element at which stresses and section forces are read.
struct Site {
  enum class Kind { node, element };

  Kind kind{};
  Id id = 0;

  auto operator<=>(const Site&) const = default;
};

/// A force and a moment at one node, in the global axes.
struct NodalForce {
  Node node = 0;
  std::array<float, 3> force{}, moment{};
};

/// One mode, or one static load case.
struct Solution {
  /// x, y and z of each of the mesh's nodes, in the global axes. NaN where the files have none.
  std::vector<float> translations;
  std::vector<float> rotations;  ///< the same, in radians; empty if the files have none at all
  /// What the supports put on the structure. A node may come twice, and then both add up.
  std::vector<NodalForce> reactions;
  /// At the wanted sites, every component that the files have, by its name in `components`.
  std::map<Site, std::map<std::string_view, float>> values;
};

/// A real mode of free vibration.
struct Mode : Solution {
  double frequency_hz = 0;           ///< 0 for a negative eigenvalue
  std::optional<double> modal_mass;  ///< φᵀMφ, if the files or their format say
};

/// The linear response to one set of static loads.
struct LoadCase : Solution {
  std::string title;              ///< if the files give one
  std::vector<NodalForce> loads;  ///< empty if the files do not have them
};

/// All that a model's files hold, by the files' own numbers. Each file adds to it.
class Results {
 public:
  /// Each adds one that is new. Past the limits they throw an InputError with no place.
  Mode& mode(int number);
  LoadCase& load_case(int number);
  /// Sets a node's translation or rotation in one of a solution's fields, from the node's own axes.
  void set(std::vector<float>& field, const Mesh& mesh, Node node, const Vector3& value);

  std::map<int, Mode> modes;
  std::map<int, LoadCase> load_cases;
  std::set<Site> wanted;  ///< the only sites whose values are kept

 private:
  std::size_t bytes_ = 0;
};

/// From a node's own axes to the global ones.
Vector3 in_global_axes(const Mesh& mesh, Node node, const Vector3& value);
NodalForce nodal_force(const Mesh& mesh, Node node, const Vector3& force, const Vector3& moment);

}  // namespace viaduct::fe
