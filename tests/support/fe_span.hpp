// The reference span, with torsion, as the tables of a finite-element model. Its results are the
// closed forms of a beam, on a mesh of any kind.
#pragma once

#include <functional>

#include "base/vector3.hpp"
#include "tests/support/cases.hpp"

namespace viaduct::bridge {

/// The same span as one of viaduct's own beams. Its track lies 1.5 m to the left.
inline const std::string twisting_span_keys =
    span_keys +
    "GJ_Nm2 = 3e10\npolar_inertia_kgm2_per_m = 1.2e5\ntrack_offsets_m = 1.5\n"
    "bearing_spacing_m = 4\n";

struct FeSpan {
  enum class Mesh {
    shells,
    quadratic_shells,
    triangles,
    solids,
    bare_nodes,
    spine,
    girders,
    ladder
  };

  Mesh mesh = Mesh::shells;
  int elements = 80;  ///< along it
  int bending_modes = 7, torsion_modes = 15;
  bool has_rotations = false, has_reactions = true, has_modal_masses = true;
  double weight_factor = 1;  ///< of the load case "dead"
  double axle_spacing = 0;   ///< of the load cases of one axle, if there are any
  bool axles_have_reactions = true;
  bool has_one_support = false;  ///< at each end, and a node beside it for the torque
  bool has_abutments = false;    ///< which stand still, 5 cm beyond its ends
  double bearing_depth = 1.5;
  std::optional<Vector3> twin{};  ///< where an equal span lies, with modes of its own
  double metres = 1, newtons = 1;
  /// From the span's axes in metres to the file's directions, and to its points.
  std::function<Vector3(Vector3)> turn = [](Vector3 own) { return own; };
  Vector3 origin{};
  double radius = 0;  ///< bends the mesh in plan about the track, which keeps its length

  /// Node 1 is at midspan. Its sxx is the sagging moment, as if the section modulus were 1 m³. With
  /// axle cases, the node beside it under the track has that stress too.
  [[nodiscard]] Files files() const;
  /// The keys that name those, and a track through so many points, so far to the left.
  [[nodiscard]] std::string keys(double offset = 1.5, int points = 2) const;
  [[nodiscard]] Vector3 in_file(Vector3 own) const;
};

}  // namespace viaduct::bridge
