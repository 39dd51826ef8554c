// Brings Nastran's grid points into the basic system, and its elements into VTK's order.
#include "formats/fe/nastran_geometry.hpp"

#include <algorithm>
#include <numbers>

namespace viaduct::fe::nastran {
namespace {

using Axes = std::array<Vector3, 3>;

/// A coordinate system, placed in the basic one. Its angles are in degrees.
struct Frame {
  Coordinates coordinates = Coordinates::rectangular;
  Vector3 origin;
  Vector3 x{1, 0, 0}, y{0, 1, 0}, z{0, 0, 1};

  [[nodiscard]] Vector3 radial(double azimuth) const {
    return std::cos(azimuth) * x + std::sin(azimuth) * y;
  }

  /// From (x, y, z), (R, θ, z) or (R, θ, φ).
  [[nodiscard]] Vector3 in_basic(const Vector3& own) const {
    constexpr double degree = std::numbers::pi / 180;
    const double theta = own.y * degree;
    if (coordinates == Coordinates::rectangular) return origin + own.x * x + own.y * y + own.z * z;
    if (coordinates == Coordinates::cylindrical) return origin + own.x * radial(theta) + own.z * z;
    return origin + own.x * (std::sin(theta) * radial(own.z * degree) + std::cos(theta) * z);
  }

  /// The directions in which the three coordinates grow. On the z axis the azimuth is 0.
  [[nodiscard]] Axes axes_at(const Vector3& point) const {
    if (coordinates == Coordinates::rectangular) return {x, y, z};
    const Vector3 arm = point - origin;
    const double radius = std::hypot(dot(arm, x), dot(arm, y));
    const bool is_on_axis = radius <= 1e-10 * (norm(point) + norm(origin));
    const Vector3 outward = is_on_axis ? x : radial(std::atan2(dot(arm, y), dot(arm, x)));
    const Vector3 around = cross(z, outward);
    if (coordinates == Coordinates::cylindrical) return {outward, around, z};
    if (is_on_axis) {
      throw InputError(
          "a node lies on the axis of the spherical system of its results; give it a rectangular "
          "CD");
    }
    return {unit(arm), cross(around, unit(arm)), around};
  }
};

/// The systems of one file, each of which is placed when it is first needed.
class Frames {
 public:
  explicit Frames(const Geometry& geometry) : geometry_(geometry) {
    for (const auto& [id, system] : geometry.systems) {
      for (const Id grid : system.grids.value_or(std::array<Id, 3>{})) defining_[grid] = nullptr;
    }
    for (const Grid& grid : geometry.grids) {
      if (defining_.contains(grid.id)) defining_[grid.id] = &grid;
    }
  }

  // NOLINTBEGIN(misc-no-recursion): a system may be given in another, to a bounded depth
  Vector3 point_of(const Grid& grid, int depth = 0) {
    return of(grid.position_system.value_or(geometry_.position_system), depth)
        .in_basic(grid.position);
  }

  const Frame& of(Id id, int depth = 0) {
    constexpr int deepest = 100;
    if (const auto known = frames_.find(id); known != frames_.end()) return known->second;
    const auto entry = geometry_.systems.find(id);
    if (entry == geometry_.systems.end()) {
      throw InputError(
          "coordinate system {} is not a CORD1 or CORD2 of this file; put it in the file of the "
          "nodes that use it",
          id);
    }
    if (depth > deepest)
      throw InputError("coordinate system {} is defined by itself; give it in the basic one", id);
    const auto [origin, on_z, in_plane] = points_of(entry->second, depth + 1);
    const Vector3 z = unit(on_z - origin), y = cross(z, unit(in_plane - origin));
    if (!(norm(y) > 1e-9))
      throw InputError("the points of coordinate system {} lie on one line; move one", id);
    return frames_[id] = {entry->second.coordinates, origin, cross(unit(y), z), unit(y), z};
  }

 private:
  std::array<Vector3, 3> points_of(const SystemEntry& system, int depth) {
    std::array<Vector3, 3> points;
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (!system.grids) {
        points[i] = of(system.reference, depth).in_basic(system.points[i]);
      } else if (const Grid* grid = defining_.at((*system.grids)[i])) {
        points[i] = point_of(*grid, depth);
      } else {
        throw InputError("node {} of a CORD1 is not in this file; put it there",
                         (*system.grids)[i]);
      }
    }
    return points;
  }
  // NOLINTEND(misc-no-recursion)

  const Geometry& geometry_;
  std::map<Id, const Grid*> defining_;  ///< the nodes of CORD1 entries
  std::map<Id, Frame> frames_{{0, {}}};
};

/// An element that lacks any of its middle nodes is taken by its corners.
std::pair<Shape, std::vector<Id>> in_vtk_order(const ElementEntry& element) {
  const ShapeTraits full = traits_of(element.type->quadratic);
  std::vector<Id> nodes(element.nodes.begin(), element.nodes.begin() + full.nodes);
  if (std::ranges::count(nodes, 0) > 0) {
    nodes.resize(full.corners);
    return {element.type->linear, nodes};
  }
  if (element.type->quadratic == Shape::wedge15 || element.type->quadratic == Shape::hex20) {
    // Nastran has the upright edges before those of the top, and VTK after them.
    const auto ring = static_cast<std::ptrdiff_t>(full.corners / 2);
    std::rotate(nodes.end() - 2 * ring, nodes.end() - ring, nodes.end());
  }
  return {element.type->quadratic, nodes};
}

void add_entry(const ElementEntry& element, std::unordered_map<Id, Element>& earlier, Mesh& mesh) {
  const auto [shape, nodes] = in_vtk_order(element);
  for (const Id node : nodes) {
    if (mesh.find(node)) continue;
    throw InputError(
        "{} {} has node {}, which is not listed; an INCLUDE is not opened, so list each included "
        "file in `file` too, with the nodes first",
        element.type->name, element.id, node);
  }
  const auto twin = earlier.find(element.id);
  if (twin == earlier.end()) {
    mesh.add_element(element.id, shape, nodes);
    earlier.emplace(element.id, mesh.elements().back());
  } else if (!std::ranges::equal(mesh.nodes_of(twin->second), nodes, {},
                                 [&](Node node) { return mesh.ids()[node]; })) {
    throw InputError("element {} is given twice, with other nodes; give each its own number",
                     element.id);
  }
}

}  // namespace

void add_geometry(const Geometry& geometry, const std::filesystem::path& file, Mesh& mesh) {
  // A deck and the OUTPUT2 file of its run both have the elements.
  std::unordered_map<Id, Element> earlier;
  for (const Element& element : mesh.elements()) earlier.emplace(element.id, element);
  Frames frames(geometry);
  long line = 0;
  try {
    for (const Grid& grid : geometry.grids) {
      line = grid.line;
      const Vector3 point = frames.point_of(grid);
      const Node node = mesh.add_node(grid.id, point);
      // A fluid's node has -1.
      if (const Id system = grid.result_system.value_or(geometry.result_system); system > 0)
        mesh.node_axes[node] = frames.of(system).axes_at(point);
    }
    for (const ElementEntry& element : geometry.elements) {
      line = element.line;
      add_entry(element, earlier, mesh);
    }
  } catch (const InputError& error) {
    throw placed(error, file, line);
  }
}

InputError placed(const InputError& error, const std::filesystem::path& file, long line) {
  if (std::string_view(error.what()).starts_with(file.string() + ":")) return error;
  return InputError("{}{}: {}", file.string(), line > 0 ? fmt::format(":{}", line) : "",
                    error.what());
}

void refuse_superelements() {
  throw InputError("the model has superelements or modules, which are not read; solve it whole");
}

}  // namespace viaduct::fe::nastran
