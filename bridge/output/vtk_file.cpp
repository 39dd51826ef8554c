// Writes VTK's XML format for an unstructured grid, with its arrays appended as raw bytes.
#include "bridge/output/vtk_file.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <bit>
#include <limits>

#include "formats/output_file.hpp"

namespace viaduct::bridge {
namespace {
namespace vtu {

constexpr std::size_t most_modes = 20;
constexpr std::uint8_t vertex_type = 1, polyline_type = 4;
/// By fe::Shape.
constexpr auto cell_types =
    std::to_array<std::uint8_t>({3, 3, 21, 5, 22, 9, 23, 10, 24, 13, 26, 12, 25});
/// What a track's points and cells have for a number.
constexpr fe::Id no_id = -1;

/// The XML, and the arrays that follow it.
class Document {
 public:
  void add(std::string_view line) { xml_ += fmt::format("{}\n", line); }

  template <class Item>
  void add_array(std::string_view name, std::string_view type, const std::vector<Item>& items,
                 int components = 1) {
    static_assert(std::endian::native == std::endian::little);
    add(fmt::format(
        R"(<DataArray Name="{}" type="{}" NumberOfComponents="{}" format="appended" offset="{}"/>)",
        name, type, components, offset_));
    const std::uint64_t size = items.size() * sizeof(Item);
    blocks_.emplace_back(reinterpret_cast<const char*>(&size), sizeof size)
        .append(reinterpret_cast<const char*>(items.data()), size);
    offset_ += blocks_.back().size();
  }

  void write(const std::filesystem::path& path) const {
    OutputFile file(path);
    file.write(R"(<?xml version="1.0"?>
<VTKFile type="UnstructuredGrid" version="1.0" byte_order="LittleEndian" header_type="UInt64">
)");
    file.write(xml_);
    file.write("<AppendedData encoding=\"raw\">\n_");
    for (const std::string& block : blocks_) file.write(block);
    file.write("\n</AppendedData>\n</VTKFile>\n");
    file.close();
  }

 private:
  std::string xml_;
  std::vector<std::string> blocks_;
  std::size_t offset_ = 0;
};

/// Whether a solid's first face runs anticlockwise, seen from its other corners. VTK asks that of
/// all solids. Before 9.7 it asked the opposite of a wedge, which it draws the same either way.
bool is_right_handed(const fe::Mesh& mesh, const fe::Element& solid) {
  const std::size_t corners = traits_of(solid.shape).corners;
  const std::size_t base = corners == 8 ? 4 : 3;
  const auto corner = [&](std::size_t i) { return mesh.points()[mesh.nodes_of(solid)[i]]; };
  Vector3 rise;
  for (std::size_t i = base; i < corners; ++i) rise += corner(i) - corner(i - base);
  return dot(cross(corner(2) - corner(0), corner(3 % base) - corner(1)), rise) >= 0;
}

/// The order of a solid's nodes that turns it inside out.
std::span<const int> mirrored_order(fe::Shape solid) {
  static constexpr std::array tet{0, 2, 1, 3, 6, 5, 4, 7, 9, 8};
  static constexpr std::array wedge{3, 4, 5, 0, 1, 2, 9, 10, 11, 6, 7, 8, 12, 13, 14};
  static constexpr std::array hex{4,  5,  6, 7, 0,  1,  2,  3,  12, 13,
                                  14, 15, 8, 9, 10, 11, 16, 17, 18, 19};
  const std::size_t corners = traits_of(solid).corners;
  if (corners == 4) return tet;
  return corners == 6 ? std::span<const int>(wedge) : hex;
}

/// The mesh's points and cells, and then the tracks'.
struct Grid {
  std::vector<Vector3> points;
  std::vector<std::int32_t> connectivity, offsets;
  std::vector<std::uint8_t> types;
  std::vector<fe::Id> element_ids;
  std::vector<std::int32_t> tracks;  ///< from 1; 0 for a part of the mesh

  void end_cell(std::uint8_t type, fe::Id id, std::int32_t track = 0) {
    offsets.push_back(connectivity.size());
    types.push_back(type);
    element_ids.push_back(id);
    tracks.push_back(track);
  }
};

Grid grid_of(const Scene& scene) {
  const fe::Mesh& mesh = *scene.mesh;
  Grid grid;
  grid.points = mesh.points();
  for (const fe::Element& element : mesh.elements()) {
    const std::span nodes = mesh.nodes_of(element);
    const bool is_mirrored =
        traits_of(element.shape).dimension == 3 && !is_right_handed(mesh, element);
    for (std::size_t i = 0; i < nodes.size(); ++i)
      grid.connectivity.push_back(nodes[is_mirrored ? mirrored_order(element.shape)[i] : i]);
    grid.end_cell(cell_types.at(static_cast<std::size_t>(element.shape)), element.id);
  }
  for (fe::Node node = 0; mesh.elements().empty() && node < mesh.size(); ++node) {
    grid.connectivity.push_back(node);
    grid.end_cell(vertex_type, no_id);
  }
  for (std::int32_t number = 0; const auto& track : scene.tracks) {
    ++number;
    if (track.size() < 2) continue;
    for (const Scene::Station& station : track) {
      grid.connectivity.push_back(grid.points.size());
      grid.points.push_back(station.point);
    }
    grid.end_cell(polyline_type, no_id, number);
  }
  return grid;
}

template <class Item>
std::vector<Item> padded(std::vector<Item> items, std::size_t size, Item filler) {
  items.resize(size, filler);
  return items;
}

/// Its largest translation is 1. A node with none stays still, as NaN would spoil a warped view.
std::vector<float> unit_shape(const Scene::Mode& mode) {
  std::vector<float> shape(mode.translations.begin(), mode.translations.end());
  std::ranges::replace_if(
      shape, [](float value) { return !std::isfinite(value); }, 0.0F);
  double largest = std::numeric_limits<float>::min();
  for (std::size_t i = 0; i < shape.size(); i += 3)
    largest = std::max(largest, norm({shape[i], shape[i + 1], shape[i + 2]}));
  for (float& value : shape) value = static_cast<float>(value / largest);
  return shape;
}

void add_point_data(const Scene& scene, std::size_t points, Document& document) {
  document.add_array("node_id", "Int64", padded(scene.mesh->ids(), points, no_id));
  for (std::size_t count = 0; const Scene::Mode& mode : scene.modes) {
    if (!mode.is_kept || ++count > most_modes) continue;
    document.add_array(fmt::format("mode_{:03}_{:.2f}_Hz", mode.number, mode.frequency_hz),
                       "Float32", padded(unit_shape(mode), 3 * points, 0.0F), 3);
  }
  if (!scene.crossing) return;
  constexpr float none = std::numeric_limits<float>::quiet_NaN();
  document.add_array("peak_acceleration_ms2", "Float32",
                     padded(scene.crossing->peak_accelerations, points, none));
  document.add_array("peak_displacement_m", "Float32",
                     padded(scene.crossing->peak_displacements, points, none));
}

}  // namespace vtu
}  // namespace

void write_vtk(const Scene& scene, const std::filesystem::path& path) {
  const vtu::Grid grid = vtu::grid_of(scene);
  vtu::Document document;
  document.add("<UnstructuredGrid>");
  document.add(fmt::format(R"(<Piece NumberOfPoints="{}" NumberOfCells="{}">)", grid.points.size(),
                           grid.types.size()));
  document.add("<Points>");
  document.add_array("points", "Float64", grid.points, 3);
  document.add("</Points>\n<Cells>");
  document.add_array("connectivity", "Int32", grid.connectivity);
  document.add_array("offsets", "Int32", grid.offsets);
  document.add_array("types", "UInt8", grid.types);
  document.add("</Cells>\n<CellData>");
  document.add_array("element_id", "Int64", grid.element_ids);
  document.add_array("track", "Int32", grid.tracks);
  document.add("</CellData>");
  document.add(scene.crossing ? R"(<PointData Scalars="peak_acceleration_ms2">)" : "<PointData>");
  vtu::add_point_data(scene, grid.points.size(), document);
  document.add("</PointData>\n</Piece>\n</UnstructuredGrid>");
  document.write(path);
}

}  // namespace viaduct::bridge
