// The parts of a mesh that a track can rest on.
#include "bridge/fe/deck_surface.hpp"

#include <boost/geometry/algorithms/comparable_distance.hpp>
#include <boost/geometry/algorithms/equals.hpp>
#include <boost/geometry/geometries/box.hpp>
#include <boost/geometry/geometries/point.hpp>
#include <boost/geometry/index/rtree.hpp>
#include <boost/geometry/strategies/strategies.hpp>

#include <algorithm>

#include "bridge/fe/alignment.hpp"

namespace viaduct::bridge {
namespace {

namespace geometry = boost::geometry;
using PlanPoint = geometry::model::point<double, 2, geometry::cs::cartesian>;
using PlanBox = geometry::model::box<PlanPoint>;
using BoxedFacet = std::pair<PlanBox, const fe::Facet*>;

/// Files round their coordinates, so a point may lie this share of an element outside it.
constexpr double edge_tolerance = 2e-3;

constexpr std::array<std::array<double, 2>, 4> quad_corners{{{-1, -1}, {1, -1}, {1, 1}, {-1, 1}}};

double plan_cross(Vector3 a, Vector3 b) { return cross(a, b).z; }

PlanBox box_around(std::span<const Vector3> points) {
  constexpr double margin = 1e-3;
  const auto [west, east] = std::ranges::minmax(points, {}, &Vector3::x);
  const auto [south, north] = std::ranges::minmax(points, {}, &Vector3::y);
  return {{west.x - margin, south.y - margin}, {east.x + margin, north.y + margin}};
}

/// The linear shape functions of a triangle.
std::vector<double> triangle_weights(std::span<const Vector3> corners, Vector3 point) {
  const double area = plan_cross(corners[1] - corners[0], corners[2] - corners[0]);
  std::vector<double> weights(3);
  for (std::size_t i = 0; i < 3; ++i)
    weights[i] = plan_cross(corners[(i + 1) % 3] - point, corners[(i + 2) % 3] - point) / area;
  return weights;
}

/// The bilinear ones of a quadrilateral, by Newton's method. None if that does not settle.
std::vector<double> quad_weights(std::span<const Vector3> corners, Vector3 point) {
  constexpr int max_iterations = 20;
  std::vector<double> weights(4);
  double u = 0;
  double v = 0;
  for (int iteration = 0; iteration < max_iterations; ++iteration) {
    Vector3 miss = point;
    Vector3 by_u;
    Vector3 by_v;
    for (std::size_t i = 0; const auto [a, b] : quad_corners) {
      weights[i] = (1 + a * u) * (1 + b * v) / 4;
      miss += -weights[i] * corners[i];
      by_u += a * (1 + b * v) / 4 * corners[i];
      by_v += b * (1 + a * u) / 4 * corners[i++];
    }
    if (norm(in_plan(miss)) < 1e-9) return weights;
    u += plan_cross(miss, by_v) / plan_cross(by_u, by_v);
    v += plan_cross(by_u, miss) / plan_cross(by_u, by_v);
  }
  return {};
}

/// From the corners' linear shape functions to those of a facet with middle nodes.
std::vector<double> quadratic_weights(std::span<const double> linear) {
  const std::size_t corners = linear.size();
  const std::size_t edges = corners == 2 ? 1 : corners;
  std::vector<double> weights(linear.begin(), linear.end());
  for (std::size_t edge = 0; edge < edges; ++edge) {
    const auto from = [&](std::size_t step) { return linear[(edge + step) % corners]; };
    const double middle = corners == 4
                              ? 4 * (from(0) + from(3)) * (from(1) + from(2)) * (from(0) + from(1))
                              : 4 * from(0) * from(1);
    weights.push_back(middle);
    weights[edge] -= middle / 2;
    weights[(edge + 1) % corners] -= middle / 2;
  }
  return weights;
}

std::vector<Vector3> corners_of(const fe::Facet& facet, std::span<const Vector3> points) {
  std::vector<Vector3> corners;
  for (const fe::Node node : facet.corners()) corners.push_back(points[node]);
  return corners;
}

/// Within 60° of level for a face, and 30° for a bar.
bool can_carry(const fe::Facet& facet, std::span<const Vector3> corners) {
  if (corners.size() == 2) return std::abs(unit(corners[1] - corners[0]).z) < 0.5;
  const double up =
      unit(cross(corners[2] - corners[0], corners[3 % corners.size()] - corners[1])).z;
  return (facet.is_of_solid ? up : std::abs(up)) > 0.5;
}

}  // namespace

struct DeckSurface::Index {
  geometry::index::rtree<BoxedFacet, geometry::index::linear<16>> tree;

  [[nodiscard]] std::vector<BoxedFacet> near(std::span<const Vector3> points) const {
    std::vector<BoxedFacet> found;
    tree.query(geometry::index::intersects(box_around(points)), std::back_inserter(found));
    std::ranges::sort(found, {}, &BoxedFacet::second);
    return found;
  }
};

DeckSurface::DeckSurface(std::span<const Vector3> points, std::span<const fe::Facet> facets)
    : points_(points) {
  std::vector<BoxedFacet> carriers;
  for (const fe::Facet& facet : facets) {
    const std::vector<Vector3> corners = corners_of(facet, points);
    if (can_carry(facet, corners)) carriers.emplace_back(box_around(corners), &facet);
  }
  index_ = std::make_unique<Index>(Index{decltype(Index::tree)(carriers)});
}

DeckSurface::~DeckSurface() = default;

// Half of each node's slope makes a linear element exact for a deflection of the second degree.
Contact DeckSurface::contact_on(const fe::Facet& facet, Vector3 point,
                                std::span<const double> weights) const {
  Contact contact{.interpolation = {},
                  .is_on_a_bar = weights.size() == 2,
                  .has_slopes = !facet.is_of_solid && facet.shape != fe::Shape::rod};
  const bool is_linear = facet.nodes().size() == weights.size();
  const std::vector<double> all =
      is_linear ? std::vector(weights.begin(), weights.end()) : quadratic_weights(weights);
  const double slope_share = is_linear && contact.has_slopes ? 0.5 : 0;
  for (auto weight = all.begin(); const fe::Node node : facet.nodes()) {
    contact.level += *weight * points_[node].z;
    contact.interpolation.push_back(
        {node, *weight++, slope_share * in_plan(point - points_[node])});
  }
  return contact;
}

std::optional<Contact> DeckSurface::face_at(Vector3 point, Levels levels) const {
  std::optional<Contact> highest;
  for (const auto& [box, facet] : index_->near({&point, 1})) {
    const std::vector<Vector3> corners = corners_of(*facet, points_);
    if (corners.size() == 2) continue;
    const std::vector<double> weights =
        corners.size() == 3 ? triangle_weights(corners, point) : quad_weights(corners, point);
    if (weights.empty() || !(std::ranges::min(weights) > -edge_tolerance)) continue;
    Contact contact = contact_on(*facet, point, weights);
    if (contact.level < levels.low || contact.level > levels.high) continue;
    levels.low = contact.level;
    highest = std::move(contact);
  }
  return highest;
}

std::vector<Contact> DeckSurface::cut(Vector3 point, Vector3 direction, double reach, Levels levels,
                                      bool takes_skew) const {
  std::vector<Contact> contacts;
  const std::array ends{point - reach * direction, point + reach * direction};
  for (const auto& [box, facet] : index_->near(ends)) {
    const std::vector<Vector3> corners = corners_of(*facet, points_);
    const double max_cosine = takes_skew && facet->shape != fe::Shape::rod ? 0.94 : 0.42;
    for (std::size_t from = 0; from < (corners.size() == 2 ? 1 : corners.size()); ++from) {
      const std::size_t to = (from + 1) % corners.size();
      const Vector3 edge = in_plan(corners[to] - corners[from]);
      if (!(std::abs(dot(unit(edge), direction)) < max_cosine)) continue;
      const double share =
          plan_cross(point - corners[from], direction) / plan_cross(edge, direction);
      const Vector3 met = corners[from] + share * (corners[to] - corners[from]);
      const double distance = dot(met - point, direction);
      if (std::abs(share - 0.5) > 0.5 + edge_tolerance || std::abs(distance) > reach ||
          met.z < levels.low || met.z > levels.high)
        continue;
      std::vector<double> weights(corners.size());
      weights[from] = 1 - share;
      weights[to] = share;
      contacts.emplace_back(contact_on(*facet, met, weights)).distance = distance;
    }
  }
  std::ranges::stable_sort(contacts, {}, &Contact::distance);
  return contacts;
}

}  // namespace viaduct::bridge
