// The nodes and elements in a model's tables.
#include <algorithm>

#include "base/names.hpp"
#include "formats/fe/readers.hpp"
#include "formats/fe/repeats.hpp"
#include "formats/fe/table_rows.hpp"

namespace viaduct::fe {
namespace {
namespace table_mesh {

void read_nodes(ModelTable& table, const ModelTables& tables, Mesh& mesh) {
  constexpr std::string_view need = "a table of nodes has node, x, y and z";
  const std::size_t node = table.required_column(table.column("node") ? "node" : "row", need);
  std::array<std::size_t, 3> columns{};
  std::array<double, 3> factors{};
  for (std::size_t i = 0; i < 3; ++i) {
    const char* prefix = table.column("global_x_m") ? "global_" : "";
    columns.at(i) = table.required_column(fmt::format("{}{}_m", prefix, "xyz"[i]), need);
    factors.at(i) = tables.factor(table, columns.at(i));
  }
  const auto coordinate = [&](std::size_t i) {
    return factors.at(i) * table.plain_number(columns.at(i));
  };
  table.for_each_row([&] {
    mesh.add_node(table.node_number(node), {coordinate(0), coordinate(1), coordinate(2)});
  });
}

/// What a word in an element's type says.
enum class Family { rod, beam, shell, solid, link };

std::optional<Family> family_named(std::string_view type) {
  using enum Family;
  // clang-format off
  constexpr auto words = std::to_array<std::pair<std::string_view, Family>>({
      {"link", link}, {"spring", link}, {"mass", link}, {"rigid", link},
      {"truss", rod}, {"tenstr", rod}, {"comptr", rod}, {"cable", rod}, {"rod", rod},
      {"beam", beam}, {"frame", beam},
      {"solid", solid}, {"tet", solid}, {"wedge", solid}, {"hex", solid}, {"brick", solid},
      {"shell", shell}, {"plate", shell}, {"area", shell}, {"quad", shell}, {"tri", shell}});
  // clang-format on
  const std::string plain = folded(type);
  for (const auto& [word, family] : words) {
    if (plain.find(word) != std::string::npos) return family;
  }
  return std::nullopt;
}

/// Whether the nodes after the corners lie near the middles of a ring of edges.
bool has_middle_nodes(std::span<const Vector3> points, std::size_t corners, double tolerance) {
  for (std::size_t i = 0; corners + i < points.size(); ++i) {
    const Vector3 start = points[i];
    const Vector3 end = points[(i + 1) % corners];
    if (norm(points[corners + i] - 0.5 * (start + end)) > tolerance * norm(end - start))
      return false;
  }
  return true;
}

/// Whether a quadrilateral's diagonals pass closely by each other.
bool is_flat(std::span<const Vector3> points) {
  const Vector3 normal = cross(points[2] - points[0], points[3] - points[1]);
  return std::abs(dot(points[1] - points[0], normal)) <= 0.1 * std::pow(norm(normal), 1.5);
}

Family family_by_geometry(std::span<const Vector3> points) {
  using enum Family;
  switch (points.size()) {
    case 2:
      return beam;
    case 3:
      return has_middle_nodes(points, 2, 0.02) ? beam : shell;
    case 4:
      return is_flat(points) ? shell : solid;
    case 6:
    case 8:
      return has_middle_nodes(points, points.size() / 2, 0.2) ? shell : solid;
    default:
      return solid;
  }
}

Shape shape_of(Family family, std::size_t count) {
  if (family == Family::rod && count == 2) return Shape::rod;
  const auto dimension = std::max<std::size_t>(static_cast<std::size_t>(family), 1);
  for (int i = static_cast<int>(Shape::beam2); i <= static_cast<int>(Shape::hex20); ++i) {
    const ShapeTraits traits = traits_of(static_cast<Shape>(i));
    if (traits.dimension == dimension && traits.nodes == count) return static_cast<Shape>(i);
  }
  throw InputError("no element of this type has {} nodes; correct its type or its nodes", count);
}

/// A reader of one table of elements.
class ElementRows {
 public:
  ElementRows(ModelTable& table, const Mesh& mesh, UniqueElements& elements)
      : table_(&table), mesh_(&mesh), elements_(&elements) {
    id_ = table.required_column(table.column("cut element") ? "cut element" : "element",
                                "a table of elements has element, node_1, node_2 and so on");
    while (const auto column = table.column(fmt::format("node_{}", columns_.size() + 1)))
      columns_.push_back(*column);
  }

  void read_row() {
    auto family = family_named(table_->text_in(table_->column("type")));
    if (!family) family = family_named(table_->heading(id_));
    if (family == Family::link) return;
    if (table_->text(id_).empty()) throw InputError("this element has no number; fill it in");
    read_nodes();
    if (!family) family = judged_family();
    const Shape shape = shape_of(*family, nodes_.size());
    // SAP2000 numbers the corners of a solid's face in two rows, and not round the face.
    if (shape == Shape::hex8 && dot(points_[1] - points_[0], points_[2] - points_[3]) < 0) {
      std::swap(nodes_[2], nodes_[3]);
      std::swap(nodes_[6], nodes_[7]);
    }
    // An element with a name, such as "12-1", only carries the deck.
    elements_->add(whole_number(table_->text(id_)).value_or(0), shape, nodes_);
  }

 private:
  void read_nodes() {
    nodes_.clear();
    points_.clear();
    for (const std::size_t column : columns_) {
      if (table_->text(column).empty()) continue;
      const Id id = table_->node_number(column);
      const auto node = mesh_->find(id);
      if (!node && id == 0) continue;  // MIDAS fills the row with zeros
      if (!node) throw InputError("node {} is in no table of nodes; add it", id);
      nodes_.push_back(id);
      points_.push_back(mesh_->points()[*node]);
    }
    const auto stated = whole_number(table_->text_in(table_->column("NumJoints")));
    if (stated && std::cmp_not_equal(*stated, nodes_.size()))
      throw InputError("this area has {} joints; divide it into areas of 3 or 4", *stated);
    if (nodes_.size() == 4 && nodes_[2] == nodes_[3]) {
      nodes_.pop_back();
      points_.pop_back();
    }
  }

  /// A sliver of a solid looks like a shell, so all elements with as many nodes must agree.
  Family judged_family() {
    const Family family = family_by_geometry(points_);
    if (judged_.try_emplace(points_.size(), family).first->second == family) return family;
    throw InputError(
        "elements of {} nodes seem to be of two types; add a column type, with beam, shell or "
        "solid",
        points_.size());
  }

  ModelTable* table_;
  const Mesh* mesh_;
  UniqueElements* elements_;
  std::size_t id_ = 0;
  std::vector<std::size_t> columns_;
  std::vector<Id> nodes_;
  std::vector<Vector3> points_;
  std::map<std::size_t, Family> judged_;  // by the number of nodes
};

}  // namespace table_mesh
}  // namespace

void read_table_mesh(std::span<const std::filesystem::path> files, Mesh& mesh) {
  ModelTables tables(files, mesh.units);
  mesh.units = tables.units();
  UniqueElements elements(mesh);
  for (ModelTable& table : tables.all) {
    if (table.kind == TableKind::nodes) table_mesh::read_nodes(table, tables, mesh);
    if (table.kind != TableKind::elements) continue;
    table_mesh::ElementRows rows(table, mesh, elements);
    table.for_each_row([&] { rows.read_row(); });
  }
}

}  // namespace viaduct::fe
