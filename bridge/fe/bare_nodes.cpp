// A deck for a model that is given by its nodes alone.
#include "bridge/fe/bare_nodes.hpp"

#include <boost/polygon/voronoi.hpp>

#include <algorithm>
#include <map>

namespace viaduct::bridge {
namespace {

/// By their station and offset in millimetres, in which a curved deck is straight.
using PlacedNodes = std::map<std::pair<int, int>, fe::Node>;

PlacedNodes nodes_at_deck_level(std::span<const Vector3> points, const Alignment& track) {
  constexpr double reach = 50, same_level = 0.3;
  std::vector<std::tuple<double, Location, fe::Node>> near;
  for (fe::Node node = 0; node < points.size(); ++node) {
    const Location place = track.beside(points[node]);
    if (std::abs(place.offset) < reach && place.x > -reach && place.x < track.length() + reach)
      near.emplace_back(points[node].z - track.at(place.x).z, place, node);
  }
  std::ranges::stable_sort(near, {}, [](const auto& one) { return std::abs(std::get<0>(one)); });
  PlacedNodes placed;
  for (const auto& [rise, place, node] : near) {
    if (std::abs(rise - std::get<0>(near.front())) > same_level) continue;
    placed.try_emplace({std::lround(1000 * place.x), std::lround(1000 * place.offset)}, node);
  }
  return placed;
}

// Each vertex of Voronoi's diagram is the centre of a polygon of Delaunay's, as of a grid's square.
// One with a circle far larger than usual spans a notch in the outline, and is no part of the deck.
std::vector<fe::Facet> delaunay_faces(const PlacedNodes& placed) {
  constexpr double max_radius_ratio = 10;
  std::vector<boost::polygon::point_data<int>> sites;
  std::vector<fe::Node> nodes;
  for (const auto& [place, node] : placed) {
    sites.emplace_back(place.first, place.second);
    nodes.push_back(node);
  }
  boost::polygon::voronoi_diagram<double> diagram;
  boost::polygon::construct_voronoi(sites.begin(), sites.end(), &diagram);
  std::vector<double> radii;
  for (const auto& centre : diagram.vertices()) {
    const auto& site = sites[centre.incident_edge()->cell()->source_index()];
    radii.push_back(std::hypot(centre.x() - site.x(), centre.y() - site.y()));
  }
  std::vector<double> sorted = radii;
  std::ranges::sort(sorted);
  std::vector<fe::Facet> faces;
  for (auto radius = radii.begin(); const auto& centre : diagram.vertices()) {
    if (*radius++ > max_radius_ratio * sorted[sorted.size() / 2]) continue;
    std::vector<fe::Node> ring;
    for (const auto* edge = centre.incident_edge(); ring.empty() || edge != centre.incident_edge();
         edge = edge->rot_next())
      ring.push_back(nodes[edge->cell()->source_index()]);
    if (ring.size() == 4)
      faces.push_back({fe::Shape::quad4, false, {ring[0], ring[1], ring[2], ring[3]}});
    for (std::size_t i = 2; ring.size() != 4 && i < ring.size(); ++i)
      faces.push_back({fe::Shape::tri3, false, {ring[0], ring[i - 1], ring[i]}});
  }
  return faces;
}

}  // namespace

std::vector<fe::Facet> join_bare_nodes(std::span<const Vector3> points, const Alignment& track) {
  constexpr int widest_row_mm = 500;
  const PlacedNodes placed = nodes_at_deck_level(points, track);
  if (placed.empty()) return {};
  const auto offset_of = [](const auto& entry) { return entry.first.second; };
  const auto [right, left] = std::ranges::minmax_element(placed, {}, offset_of);
  if (offset_of(*left) - offset_of(*right) > widest_row_mm) return delaunay_faces(placed);
  std::vector<fe::Facet> beams;
  for (auto from = placed.begin(), to = std::next(from); to != placed.end(); from = to++)
    beams.push_back({fe::Shape::beam2, false, {from->second, to->second}});
  return beams;
}

}  // namespace viaduct::bridge
