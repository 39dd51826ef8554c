// The nodes, elements, units and coordinate systems of a Universal File.
#include <algorithm>

#include "formats/fe/readers.hpp"
#include "formats/fe/repeats.hpp"
#include "formats/fe/universal_file.hpp"

namespace viaduct::fe {
namespace {
namespace universal_mesh {

using Axes = std::array<Vector3, 3>;
constexpr Axes global_axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
constexpr double axis_tolerance = 1e-5;  // single precision has six digits

Vector3 vector_in(std::span<const double> values) { return {values[0], values[1], values[2]}; }

bool are_close(const Axes& one, const Axes& other) {
  return std::ranges::equal(one, other,
                            [](Vector3 a, Vector3 b) { return norm(a - b) < axis_tolerance; });
}

/// A coordinate system, in the global one.
struct System {
  enum Type { cartesian, cylindrical };

  std::int64_t type = cartesian;
  Axes axes = global_axes;
  Vector3 origin{};

  [[nodiscard]] bool is_parallel() const {
    return type == cartesian && are_close(axes, global_axes);
  }

  [[nodiscard]] Vector3 point(Vector3 own) const {
    if (type != cartesian)
      throw InputError("a point is not in Cartesian coordinates; export it in the global system");
    return origin + own.x * axes[0] + own.y * axes[1] + own.z * axes[2];
  }

  [[nodiscard]] Axes axes_at(Vector3 point) const {
    if (type == cartesian) return axes;
    if (type != cylindrical)
      throw InputError("a node has spherical axes; give it the global displacement system");
    const Vector3 round = cross(axes[2], point - origin);
    return norm(round) > 0 ? Axes{cross(unit(round), axes[2]), unit(round), axes[2]} : axes;
  }
};

/// The element types of one dimension, by their FE descriptors. Dimension 0 is no part of a mesh.
struct Family {
  std::int64_t first, last;
  std::size_t dimension;
};

constexpr std::int64_t rod_descriptor = 11;
constexpr auto families = std::to_array<Family>(
    {{11, 11, 1}, {21, 32, 1}, {41, 76, 2}, {91, 96, 2}, {101, 118, 3}, {121, 232, 0}});

/// Where each of a shape's nodes stands in the file, which puts middle nodes between the corners.
const std::map<Shape, std::vector<int>>& node_orders() {
  using enum Shape;
  static const std::map<Shape, std::vector<int>> orders{
      {beam2, {0, 1}},
      {beam3, {0, 2, 1}},
      {tri3, {0, 1, 2}},
      {tri6, {0, 2, 4, 1, 3, 5}},
      {quad4, {0, 1, 2, 3}},
      {quad8, {0, 2, 4, 6, 1, 3, 5, 7}},
      {tet4, {0, 1, 2, 3}},
      {tet10, {0, 2, 4, 9, 1, 3, 5, 6, 7, 8}},
      {wedge6, {0, 1, 2, 3, 4, 5}},
      {wedge15, {0, 2, 4, 9, 11, 13, 1, 3, 5, 10, 12, 14, 6, 7, 8}},
      {hex8, {0, 1, 2, 3, 4, 5, 6, 7}},
      {hex20, {0, 2, 4, 6, 12, 14, 16, 18, 1, 3, 5, 7, 13, 15, 17, 19, 8, 9, 10, 11}}};
  return orders;
}

/// The first record of an element in one of the datasets. Its last field counts the nodes.
struct ElementRecord {
  std::size_t fields, descriptor;
  bool has_beam_record;
};

/// A reader of one file's datasets into a mesh.
class Reader {
 public:
  explicit Reader(Mesh& mesh) : mesh_(&mesh), elements_(mesh) {}

  void read(int dataset, UniversalFile& file) {
    switch (dataset) {
      case 15:
        return read_short_nodes(file);
      case 18:
        return read_systems_by_points(file);
      case 71:
        return read_elements(file, {7, 2, false});
      case 164:
        return read_units(file);
      case 780:
        return read_elements(file, {8, 1, true});
      case 781:
        return read_nodes(file, false);
      case 2411:
        return read_nodes(file, true);
      case 2412:
        return read_elements(file, {6, 1, true});
      case 2420:
        return read_systems_by_axes(file);
      default:
        return;
    }
  }

 private:
  // Each factor divides the file's values to give them in SI.
  void read_units(UniversalFile& file) {
    file.need_next();
    file.need_next();
    const auto factors = file.reals(2);
    if (!std::ranges::all_of(factors.first(2), [](double k) { return k > 1e-12 && k < 1e12; }))
      throw InputError("a factor of the units is not usable; correct it, or remove dataset 164");
    const Units units{1 / factors[0], 1 / factors[1]};
    const Units before = mesh_->units.value_or(units);
    if (std::hypot(before.metres / units.metres - 1, before.newtons / units.newtons - 1) > 1e-5)
      throw InputError("these units are not those given before; write all files in the same units");
    mesh_->units = before;
  }

  void define(Id label, const System& system) {
    const auto& [x, y, z] = system.axes;
    if (!(std::abs(norm(x) - 1) + std::abs(norm(y) - 1) + std::abs(dot(x, y)) < 1e-3) ||
        !(norm(cross(x, y) - z) < 1e-3))
      throw InputError("coordinate system {} has no right-handed unit axes; correct it", label);
    if (taken_as_global_.contains(label) && !(system.is_parallel() && system.origin == Vector3{}))
      throw InputError("coordinate system {} comes after its nodes; move it before them", label);
    systems_[label] = system;
  }

  // Many writers call the global system 0 or 1, and never define it.
  System system(Id label) {
    if (const auto found = systems_.find(label); found != systems_.end()) return found->second;
    if (label != 0 && label != 1) {
      throw InputError(
          "coordinate system {} is not defined above; export it too, or use the global system",
          label);
    }
    taken_as_global_.insert(label);
    return {};
  }

  // The origin, a point on the x axis, and one in the xz plane.
  void read_systems_by_points(UniversalFile& file) {
    while (file.next()) {
      const auto fields = file.integers(5);
      const System reference = system(fields[2]);
      if (fields[4] != 1)
        throw InputError("a coordinate system is not given by three points; export it as 2420");
      file.need_next();
      const auto points = file.next_reals(9);
      const auto point = [&](std::size_t i) {
        return reference.point(vector_in(points.subspan(3 * i)));
      };
      const Vector3 x = unit(point(1) - point(0));
      const Vector3 y = unit(cross(point(2) - point(0), x));
      define(fields[0], {fields[1], {x, y, cross(x, y)}, point(0)});
    }
  }

  void read_systems_by_axes(UniversalFile& file) {
    if (file.next()) file.need_next();  // the part's number and name
    while (file.next()) {
      const auto fields = file.integers(2);
      file.need_next();
      const auto rows = file.next_reals(12);
      const auto row = [&](std::size_t i) { return vector_in(rows.subspan(3 * i)); };
      define(fields[0], {fields[1], {row(0), row(1), row(2)}, row(3)});
    }
  }

  void add_node(Id id, Vector3 point, Id displacement_system) {
    const Node node = mesh_->add_node(id, point);
    if (const System own = system(displacement_system); !own.is_parallel())
      mesh_->node_axes[node] = own.axes_at(point);
  }

  void read_short_nodes(UniversalFile& file) {
    while (file.next()) {
      const auto fields = file.reals(7);
      const auto label = [&](std::size_t i) {
        if (std::abs(fields[i]) < 1e10 && fields[i] == std::round(fields[i]))
          return static_cast<Id>(fields[i]);
        throw InputError("a label is not a whole number; the file is damaged, so write it again");
      };
      add_node(label(0), system(label(1)).point(vector_in(fields.subspan(4))), label(2));
    }
  }

  // Dataset 2411 names a system too, but its coordinates are the global ones.
  void read_nodes(UniversalFile& file, bool are_global) {
    while (file.next()) {
      const auto fields = file.integers(3);
      const Vector3 point = vector_in(file.next_reals(3));
      add_node(fields[0], are_global ? point : system(fields[1]).point(point), fields[2]);
    }
  }

  void read_elements(UniversalFile& file, ElementRecord record) {
    std::vector<Id> ordered;
    while (file.next()) {
      const auto fields = file.integers(record.fields);
      const Id id = fields[0];
      const std::int64_t descriptor = fields[record.descriptor];
      const auto count = static_cast<std::size_t>(fields[record.fields - 1]);
      const auto* family = std::ranges::find_if(families, [&](const Family& own) {
        return descriptor >= own.first && descriptor <= own.last;
      });
      const auto order = std::ranges::find_if(node_orders(), [&](const auto& own) {
        return family != families.end() && own.second.size() == count &&
               traits_of(own.first).dimension == family->dimension;
      });
      if (family != families.end() && family->dimension == 0) {
        file.next_integers(count);
        continue;
      }
      if (order == node_orders().end()) {
        throw InputError(
            "element {} is of type {} with {} nodes, which is not read; use linear or parabolic "
            "beams, shells and solids, with no pyramids",
            id, descriptor, count);
      }
      if (family->dimension == 1 && record.has_beam_record) file.need_next();
      const auto nodes = file.next_integers(count);
      ordered.clear();
      for (const int place : order->second) ordered.push_back(nodes[place]);
      const bool is_rod = descriptor == rod_descriptor && count == 2;
      elements_.add(id, is_rod ? Shape::rod : order->first, ordered);
    }
  }

  Mesh* mesh_;
  UniqueElements elements_;
  std::map<Id, System> systems_;
  std::set<Id> taken_as_global_;
};

}  // namespace universal_mesh
}  // namespace

void read_universal_mesh(const std::filesystem::path& file, Mesh& mesh) {
  universal_mesh::Reader reader(mesh);
  UniversalFile::for_each_dataset(
      file, [&](int dataset, UniversalFile& records) { reader.read(dataset, records); });
}

}  // namespace viaduct::fe
