// Simplifies a skin by vertex clustering. Nodes in one cell of a grid
// merge only along a smooth face or along a crease, so thin slabs and close members stay apart.
#include "bridge/output/drawn_skin.hpp"

#include <algorithm>
#include <boost/container/static_vector.hpp>
#include <boost/pending/disjoint_sets.hpp>
#include <optional>

namespace viaduct::bridge {
namespace {
namespace clustering {

using fe::Node;
using Link = std::array<Node, 2>;
using Clusters = boost::disjoint_sets_with_storage<>;

/// Of 20°: faces or lines that turn by less are smooth.
constexpr double smooth_cosine = 0.94;

bool is_smooth(Vector3 a, Vector3 b) {
  return std::abs(dot(a, b)) >= smooth_cosine * norm(a) * norm(b);
}

/// The skin in full.
struct Surface {
  std::vector<Node> nodes;
  std::vector<std::array<Node, 3>> triangles;
  std::vector<Link> members, creases, seams;
  std::vector<std::uint8_t> facing;  ///< by node: the axis that is nearest to a face's normal
};

/// A facet's nodes in turn, along it or round it.
boost::container::static_vector<Node, 8> ring_of(const fe::Facet& facet) {
  boost::container::static_vector<Node, 8> ring;
  const std::size_t corners = facet.corners().size();
  for (std::size_t i = 0; i < corners; ++i) {
    ring.push_back(facet.all_nodes[i]);
    if (corners + i < facet.nodes().size()) ring.push_back(facet.all_nodes[corners + i]);
  }
  return ring;
}

void triangulate(const fe::Facet& facet, Surface& surface) {
  const std::size_t corners = facet.corners().size();
  const std::span<const Node> inner = facet.nodes().last(corners);
  for (std::size_t i = 2; i < corners; ++i)
    surface.triangles.push_back({inner[0], inner[i - 1], inner[i]});
  if (facet.nodes().size() == corners) return;
  for (std::size_t i = 0; i < corners; ++i)
    surface.triangles.push_back({facet.all_nodes[i], inner[i], inner[(i + corners - 1) % corners]});
}

/// The weights break ties, so that a face at 45° has one axis throughout.
std::uint8_t nearest_axis(Vector3 normal) {
  const std::array sizes{std::abs(normal.x), 1.01 * std::abs(normal.y), 1.02 * std::abs(normal.z)};
  return std::ranges::max_element(sizes) - sizes.begin();
}

/// One edge of one face.
struct Side {
  Link link;
  std::uint32_t face;
};

void classify(std::vector<Side> sides, std::span<const Vector3> normals, Surface& surface) {
  std::ranges::stable_sort(sides, {},
                           [](const Side& side) { return std::pair(side.link[0], side.link[1]); });
  for (std::size_t first = 0, end = 0; first < sides.size(); first = end) {
    while (end < sides.size() && sides[end].link == sides[first].link) ++end;
    const bool is_seam =
        end - first == 2 && is_smooth(normals[sides[first].face], normals[sides[first + 1].face]);
    (is_seam ? surface.seams : surface.creases).push_back(sides[first].link);
  }
}

Surface surface_of(std::span<const Vector3> points, std::span<const fe::Facet> facets) {
  Surface surface;
  surface.facing.resize(points.size());
  std::vector<bool> is_drawn(points.size(), facets.empty());
  std::vector<Side> sides;
  std::vector<Vector3> normals;
  for (const fe::Facet& facet : facets) {
    const auto ring = ring_of(facet);
    for (const Node node : ring) is_drawn[node] = true;
    if (traits_of(facet.shape).dimension == 1) {
      for (std::size_t i = 1; i < ring.size(); ++i)
        surface.members.push_back({ring[i - 1], ring[i]});
      continue;
    }
    triangulate(facet, surface);
    const auto corner = [&](std::size_t i) {
      return points[facet.all_nodes[i % facet.corners().size()]];
    };
    const Vector3 normal = cross(corner(2) - corner(0), corner(3) - corner(1));
    for (std::size_t i = 0; i < ring.size(); ++i) {
      const auto [low, high] = std::minmax(ring[i], ring[(i + 1) % ring.size()]);
      sides.push_back({{low, high}, static_cast<std::uint32_t>(normals.size())});
      surface.facing[ring[i]] = nearest_axis(normal);
    }
    normals.push_back(normal);
  }
  classify(std::move(sides), normals, surface);
  for (Node node = 0; node < points.size(); ++node)
    if (is_drawn[node]) surface.nodes.push_back(node);
  return surface;
}

/// The links whose two ends may merge. None of them has a corner or a joint.
std::vector<Link> collapsible_links(std::span<const Vector3> points, const Surface& surface) {
  std::vector<Link> lines = surface.creases;
  for (const auto [a, b] : surface.members) lines.push_back({std::min(a, b), std::max(a, b)});
  std::ranges::sort(lines);
  lines.erase(std::ranges::unique(lines).begin(), lines.end());

  // A node inside a face has a degree of 0, and one on a smooth line a degree of 2.
  std::vector<int> degree(points.size());
  std::vector<Vector3> direction(points.size());
  for (const Link& line : lines) {
    const Vector3 along = points[line[1]] - points[line[0]];
    for (const Node node : line) {
      degree[node] += is_smooth(direction[node], along) ? 1 : 2;
      direction[node] = along;
    }
  }
  std::erase_if(lines, [&](Link line) { return degree[line[0]] != 2 || degree[line[1]] != 2; });
  for (const auto [a, b] : surface.seams) {
    if (degree[a] == 0 && degree[b] == 0 && surface.facing[a] == surface.facing[b])
      lines.push_back({a, b});
  }
  return lines;
}

/// The box round the drawn nodes.
struct Grid {
  Vector3 low;
  double extent = 0;  ///< the longest side

  /// The shift keeps the cells' walls off a mesh's own planes.
  [[nodiscard]] std::uint64_t cell_of(Vector3 point, double size) const {
    const Vector3 place = (1 / size) * (point - low) + Vector3{0.37, 0.37, 0.37};
    const auto whole = [](double index) { return static_cast<std::uint64_t>(index); };
    return whole(place.x) << 40 | whole(place.y) << 20 | whole(place.z);
  }
};

Grid grid_round(std::span<const Vector3> points, std::span<const Node> nodes) {
  Grid grid{{}, 1e-6};
  for (const auto axis : {&Vector3::x, &Vector3::y, &Vector3::z}) {
    const auto [low, high] =
        std::ranges::minmax(nodes, {}, [&](Node node) { return points[node].*axis; });
    grid.low.*axis = points[low].*axis;
    grid.extent = std::max(grid.extent, points[high].*axis - points[low].*axis);
  }
  return grid;
}

/// Links that join all the nodes of each cell.
std::vector<Link> links_in_cells(std::vector<Node> nodes, std::span<const std::uint64_t> cells) {
  std::ranges::sort(nodes, {}, [&](Node node) { return cells[node]; });
  std::vector<Link> links;
  for (std::size_t i = 1; i < nodes.size(); ++i) links.push_back({nodes[i - 1], nodes[i]});
  return links;
}

/// With the smallest cells that leave few enough. Absent if those would be too coarse.
std::optional<Clusters> clustered(std::span<const Vector3> points, const Surface& surface,
                                  std::size_t most, bool keeps_features) {
  const Grid grid = grid_round(points, surface.nodes);
  std::vector<Link> links;
  if (keeps_features) links = collapsible_links(points, surface);
  std::vector<std::uint64_t> cells(points.size());
  for (double size = grid.extent / 2000; !keeps_features || size < grid.extent / 25;) {
    for (const Node node : surface.nodes) cells[node] = grid.cell_of(points[node], size);
    if (!keeps_features) links = links_in_cells(surface.nodes, cells);
    Clusters clusters(points.size());
    for (const auto [a, b] : links)
      if (cells[a] == cells[b]) clusters.union_set(a, b);
    const std::size_t count = clusters.count_sets(surface.nodes.begin(), surface.nodes.end());
    if (count <= most) return clusters;
    size *= std::clamp(std::sqrt(static_cast<double>(count) / static_cast<double>(most)), 1.1, 2.0);
  }
  return std::nullopt;
}

Node middle_of(std::span<const Vector3> points, std::span<const Node> cluster) {
  Vector3 sum;
  for (const Node node : cluster) sum += points[node];
  const Vector3 mean = (1 / static_cast<double>(cluster.size())) * sum;
  return std::ranges::min(cluster, {}, [&](Node node) { return norm(points[node] - mean); });
}

/// Lines or triangles between vertices: each once, and none that has collapsed.
template <std::size_t corners>
auto between_vertices(const std::vector<std::array<Node, corners>>& parts,
                      std::span<const DrawnSkin::Vertex> vertex_of) {
  std::vector<std::array<DrawnSkin::Vertex, corners>> kept;
  for (const auto& part : parts) {
    std::array<DrawnSkin::Vertex, corners> own{};
    std::ranges::transform(part, own.begin(), [&](Node node) { return vertex_of[node]; });
    std::ranges::sort(own);
    if (std::ranges::adjacent_find(own) == own.end()) kept.push_back(own);
  }
  std::ranges::sort(kept);
  kept.erase(std::ranges::unique(kept).begin(), kept.end());
  return kept;
}

}  // namespace clustering
}  // namespace

DrawnSkin drawn_skin(std::span<const Vector3> points, std::span<const fe::Facet> facets,
                     std::size_t most_vertices) {
  using namespace clustering;
  const auto surface = surface_of(points, facets);
  DrawnSkin skin;
  skin.is_simplified = surface.nodes.size() > most_vertices;
  auto clusters = skin.is_simplified ? clustered(points, surface, most_vertices, true)
                                     : clustering::Clusters(points.size());
  // Bare nodes have no features, and a fine grillage has nothing else.
  if (!clusters) clusters = clustered(points, surface, most_vertices, false);

  std::vector<DrawnSkin::Vertex> vertex_of(points.size());
  for (const fe::Node node : surface.nodes) {
    if (clusters->find_set(node) != node) continue;
    vertex_of[node] = skin.clusters.size();
    skin.clusters.emplace_back();
  }
  for (const fe::Node node : surface.nodes) {
    vertex_of[node] = vertex_of[clusters->find_set(node)];
    skin.clusters[vertex_of[node]].push_back(node);
  }
  for (const auto& cluster : skin.clusters) skin.nodes.push_back(middle_of(points, cluster));
  skin.triangles = between_vertices(surface.triangles, vertex_of);
  skin.members = between_vertices(surface.members, vertex_of);
  skin.creases = between_vertices(surface.creases, vertex_of);
  if (!skin.is_simplified) skin.seams = between_vertices(surface.seams, vertex_of);
  return skin;
}

}  // namespace viaduct::bridge
