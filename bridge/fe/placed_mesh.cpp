// A finite-element mesh with its tracks laid on it.
#include "bridge/fe/placed_mesh.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "bridge/fe/bare_nodes.hpp"

namespace viaduct::bridge {
namespace {

std::vector<Vector3> in_site_axes(const SiteAxes& axes, std::vector<Vector3> points) {
  for (Vector3& point : points) point = axes.point(point);
  return points;
}

std::vector<Alignment> alignments_of(const SiteAxes& axes,
                                     std::span<const std::vector<Vector3>> paths) {
  std::vector<Alignment> all;
  for (const std::vector<Vector3>& path : paths) {
    std::vector<Vector3> points = in_site_axes(axes, path);
    if (!all.empty() && all.front().beside(points.front()).x > all.front().beside(points.back()).x)
      std::ranges::reverse(points);
    all.emplace_back(points);
  }
  return all;
}

}  // namespace

PlacedMesh::PlacedMesh(std::shared_ptr<const fe::Mesh> its_mesh, fe::Units its_units,
                       Vector3 its_up, std::span<const std::vector<Vector3>> its_paths)
    : mesh(std::move(its_mesh)),
      units(its_units),
      up(its_up),
      axes(its_paths.front().front(), up, units.metres),
      points(in_site_axes(axes, mesh->points())),
      paths(alignments_of(axes, its_paths)),
      skin(mesh->elements().empty() ? join_bare_nodes(points, paths.front()) : skin_of(*mesh)),
      surface(points, skin) {
  lay_tracks();
}

void PlacedMesh::lay_tracks(const NodeTest& is_still) {
  tracks.clear();
  try {
    for (const Alignment& path : paths) tracks.emplace_back(surface, path, is_still);
  } catch (const InputError& error) {
    miss = error.what();
  }
}

fe::Node PlacedMesh::nearest_node(Vector3 point) const {
  return std::ranges::min_element(points, {}, [=](Vector3 own) { return norm(own - point); }) -
         points.begin();
}

std::string PlacedMesh::node_text(fe::Node node) const {
  return fmt::format("node {} at {}", mesh->ids()[node], point_text(mesh->points()[node]));
}

std::string PlacedMesh::extent_text() const {
  const auto range = [&](double Vector3::*axis) {
    const auto [least, most] = std::ranges::minmax(mesh->points(), {}, axis);
    return fmt::format("from {:.9g} to {:.9g}", least.*axis, most.*axis);
  };
  return fmt::format("x {}, y {} and z {}", range(&Vector3::x), range(&Vector3::y),
                     range(&Vector3::z));
}

std::string point_text(Vector3 point) {
  const auto rounded = [](double value) { return std::round(1000 * value) / 1000 + 0.0; };
  return fmt::format("({}, {}, {})", rounded(point.x), rounded(point.y), rounded(point.z));
}

}  // namespace viaduct::bridge
