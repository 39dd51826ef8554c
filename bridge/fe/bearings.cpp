// A model's bearings, and the equilibrium of their forces.
#include "bridge/fe/bearings.hpp"

#include <boost/pending/disjoint_sets.hpp>

#include <algorithm>
#include <map>
#include <ranges>

#include "bridge/model/code_rules.hpp"

namespace viaduct::bridge {
namespace {

constexpr double touching = 0.3, longest_bearing = 1.5;  // m

/// One supported node, and the resultant of its reaction.
struct HeldNode {
  fe::Node node;
  Vector3 point;
  Resultant resultant;
};
using Pad = std::vector<const HeldNode*>;

// Horizontal forces have their lever from the supports' mean level, where what they lack acts.
std::vector<HeldNode> held_nodes(const PlacedMesh& placed, const Solutions& solutions) {
  std::map<fe::Node, std::size_t> places;
  solutions.for_each_reaction([&](auto, fe::Node node, const Wrench&) { places[node]; });
  std::vector<HeldNode> held;
  double level = 0;
  for (auto& [node, place] : places) {
    place = held.size();
    held.push_back({node, placed.points[node], {}});
    held.back().resultant.fill(solutions.no_reaction());
    level += placed.points[node].z / static_cast<double>(places.size());
  }
  solutions.for_each_reaction([&](std::size_t column, fe::Node node, const Wrench& reaction) {
    HeldNode& own = held[places[node]];
    const Vector3 moment =
        reaction.moment + cross(own.point - Vector3{0, 0, level}, reaction.force);
    own.resultant[0][column] += reaction.force.z;
    own.resultant[1][column] -= moment.y;
    own.resultant[2][column] += moment.x;
  });
  return held;
}

/// The sum over the modes of two forces' product, under equal loads on all modes.
double modal_product(const Solutions& solutions, const SolutionRow& a, const SolutionRow& b) {
  double sum = 0;
  for (std::size_t m = 0; const Solutions::Mode& mode : solutions.modes()) {
    sum += a[m] * b[m] / std::pow(mode.frequency, 4);
    ++m;
  }
  return sum;
}

/// Whether their forces rise and fall together, unlike those of two decks at a joint.
bool work_together(const Solutions& solutions, const HeldNode& one, const HeldNode& other) {
  constexpr double least_correlation = 0.5;
  const SolutionRow& a = one.resultant[0];
  const SolutionRow& b = other.resultant[0];
  return std::abs(modal_product(solutions, a, b)) >
         least_correlation *
             std::sqrt(modal_product(solutions, a, a) * modal_product(solutions, b, b));
}

/// Nodes that touch and work together, or that are on one shell or solid, are one pad.
std::vector<Pad> pads_of(const PlacedMesh& placed, const Solutions& solutions, Pad held) {
  std::ranges::stable_sort(held, {}, [](const HeldNode* own) { return own->point.x; });
  boost::disjoint_sets_with_storage<> sets(held.size());
  std::unordered_map<fe::Node, std::size_t> places;
  for (std::size_t i = 0; i < held.size(); ++i) {
    places[held[i]->node] = i;
    for (std::size_t j = i + 1; j < held.size() && held[j]->point.x - held[i]->point.x < touching;
         ++j) {
      if (norm(held[i]->point - held[j]->point) < touching &&
          sets.find_set(i) != sets.find_set(j) && work_together(solutions, *held[i], *held[j]))
        sets.union_set(i, j);
    }
  }
  for (const fe::Facet& facet : placed.skin) {
    std::optional<std::size_t> first;
    for (const fe::Node node :
         facet.corners().size() > 2 ? facet.nodes() : facet.nodes().first(0)) {
      if (const auto own = places.find(node); own != places.end())
        sets.union_set(*(first = first.value_or(own->second)), own->second);
    }
  }
  std::map<std::size_t, Pad> by_set;
  for (std::size_t i = 0; i < held.size(); ++i) by_set[sets.find_set(i)].push_back(held[i]);
  std::vector<Pad> pads;
  pads.reserve(by_set.size());
  for (auto& [set, pad] : by_set) pads.push_back(std::move(pad));
  return pads;
}

/// A long pad is two bearings s apart, which share its force R and its moment T as R/2 ± T/s. With
/// s at twice its radius of gyration, they rock as the pad does.
std::vector<Bearing> bearings_of(const Pad& pad, const Solutions& solutions) {
  const auto count = static_cast<double>(pad.size());
  Bearing whole{{}, {}, solutions.zeros()};
  for (const HeldNode* own : pad) {
    whole.point += (1 / count) * own->point;
    whole.nodes.push_back(own->node);
    whole.force += own->resultant[0];
  }
  const auto arm = [&](const HeldNode* own) { return in_plan(own->point - whole.point); };
  Vector3 spread;  // xx − yy, and 2 xy
  for (const HeldNode* own : pad) {
    const auto [x, y, z] = arm(own);
    spread += {x * x - y * y, 2 * x * y, 0};
  }
  const double angle = std::atan2(spread.y, spread.x) / 2;
  const Vector3 axis{std::cos(angle), std::sin(angle), 0};
  const auto along = [&](const HeldNode* own) { return dot(arm(own), axis); };
  const auto [first, last] = std::ranges::minmax(pad, {}, along);
  if (along(last) - along(first) <= longest_bearing) return {whole};

  double radius = 0;
  SolutionRow moment = solutions.zeros();
  for (const HeldNode* own : pad) {
    radius = std::hypot(radius, along(own) / std::sqrt(count));
    moment += along(own) * own->resultant[0];
  }
  std::vector<Bearing> ends;
  for (const double side : {-radius, radius})
    ends.push_back({whole.point + side * axis, whole.nodes, (whole.force + moment / side) / 2.0});
  return ends;
}

void add_clamping(const Pad& pad, const Solutions& solutions, std::span<Bearing> bearings) {
  SolutionRow about_y = solutions.zeros();
  SolutionRow about_x = solutions.zeros();
  double forces = 0;
  for (const HeldNode* own : pad) {
    about_y += own->resultant[1];
    about_x += own->resultant[2];
  }
  for (const Bearing& bearing : bearings) {
    about_y -= bearing.point.x * bearing.force;
    about_x -= bearing.point.y * bearing.force;
    forces += modal_product(solutions, bearing.force, bearing.force);
  }
  for (Bearing& bearing : bearings) {
    bearing.clamping = {modal_product(solutions, about_y, about_y) / forces,
                        modal_product(solutions, about_y, about_x) / forces,
                        modal_product(solutions, about_x, about_x) / forces};
  }
}

Vector3 across_at(const PlacedMesh& placed, Vector3 point) {
  const double x = placed.location_of(point).x;
  return placed.tracks.front().point({x, 1}) - placed.tracks.front().point({x});
}

/// Whether another bearing lies beside it, on a line of support that may be skew.
bool has_partner(const PlacedMesh& placed, const Bearing& one,
                 std::span<const std::vector<Bearing>> all) {
  constexpr double least_spacing = 0.8, max_skew = 3;
  const Vector3 across = across_at(placed, one.point);
  return std::ranges::any_of(std::views::join(all), [&](const Bearing& other) {
    const Vector3 apart = in_plan(other.point - one.point);
    const double aside = std::abs(dot(apart, across));
    return aside > least_spacing && std::abs(cross(apart, across).z) < max_skew * aside;
  });
}

/// The two bearings that a lone support stands for, if it takes a torque.
std::vector<Bearing> as_pair(const PlacedMesh& placed, const Solutions& solutions, const Pad& pad,
                             const Bearing& lone, std::optional<double> spacing) {
  constexpr double least_lever = 0.1;
  const Vector3 across = across_at(placed, lone.point);
  SolutionRow torque = -dot(lone.point, across) * lone.force;
  for (const HeldNode* own : pad)
    torque += across.x * own->resultant[1] + across.y * own->resultant[2];
  if (modal_product(solutions, torque, torque) <
      least_lever * least_lever * modal_product(solutions, lone.force, lone.force))
    return {lone};
  const double half = spacing.value_or(track_gauge) / 2;
  std::vector<Bearing> pair;
  for (const double side : {-half, half})
    pair.push_back({lone.point + side * across, lone.nodes, (lone.force + torque / side) / 2.0});
  return pair;
}

/// A restraint with no vertical force, as against rolling, acts with the nearest pad, if that is a
/// lone one.
void add_restraint(const PlacedMesh& placed, const HeldNode& restraint,
                   std::span<const std::vector<Bearing>> bearings, std::span<Pad> pads) {
  constexpr double reach = 3;
  const auto distance = [&](const std::vector<Bearing>& own) {
    return norm(in_plan(0.5 * (own.front().point + own.back().point) - restraint.point));
  };
  const auto nearest = std::ranges::min_element(bearings, {}, distance);
  if (nearest != bearings.end() && distance(*nearest) < reach &&
      !has_partner(placed, nearest->front(), bearings))
    pads[nearest - bearings.begin()].push_back(&restraint);
}

}  // namespace

Supports supports_of(const PlacedMesh& placed, const Solutions& solutions,
                     std::optional<double> bearing_spacing) {
  constexpr double negligible = 1e-8;  // of the largest vertical force, both squared
  const std::vector<HeldNode> held = held_nodes(placed, solutions);
  Supports supports;
  supports.total.fill(solutions.zeros());
  const auto size_of = [&](const HeldNode& own) {
    return modal_product(solutions, own.resultant[0], own.resultant[0]);
  };
  double largest = 0;
  for (const HeldNode& own : held) {
    for (std::size_t i = 0; i < 3; ++i) supports.total[i] += own.resultant[i];
    largest = std::max(largest, size_of(own));
  }
  Pad carrying;
  for (const HeldNode& own : held) {
    if (size_of(own) > negligible * largest) carrying.push_back(&own);
  }
  std::vector<Pad> pads = pads_of(placed, solutions, carrying);
  std::vector<std::vector<Bearing>> of_pads(pads.size());
  std::ranges::transform(pads, of_pads.begin(),
                         [&](const Pad& pad) { return bearings_of(pad, solutions); });
  for (const HeldNode& own : held) {
    if (size_of(own) <= negligible * largest) add_restraint(placed, own, of_pads, pads);
  }
  for (auto found = of_pads.begin(); const Pad& pad : pads) {
    std::vector<Bearing> own = *found++;
    if (modal_product(solutions, own[0].force, own[0].force) <= negligible * largest) continue;
    const bool is_lone = own.size() == 1 && !has_partner(placed, own[0], of_pads);
    if (is_lone) {
      own = as_pair(placed, solutions, pad, own[0], bearing_spacing);
      supports.assumes_spacing = supports.assumes_spacing || (own.size() > 1 && !bearing_spacing);
    }
    supports.has_pairs = supports.has_pairs || !is_lone || own.size() > 1;
    add_clamping(pad, solutions, own);
    std::ranges::move(own, std::back_inserter(supports.bearings));
  }
  std::ranges::stable_sort(supports.bearings, {}, [&](const Bearing& bearing) {
    const auto [x, offset] = placed.location_of(bearing.point);
    return std::pair(std::lround(x / touching), offset);
  });
  return supports;
}

// They have the least sum of squares, each over a weight that falls with its distance. A row of
// bearings under one girder cannot take a torque, so each may also roll a little.
std::vector<double> Supports::balancing_forces(Vector3 point, Vector3 across,
                                               std::array<double, 3> lack,
                                               const std::vector<bool>& carries) const {
  constexpr double rolling_lever = 0.1, least_lever = 1e-5;
  const auto arm_of = [&](const Bearing& own) {
    return Vector3{1, own.point.x - point.x, own.point.y - point.y};
  };
  const auto weight_of = [&](const Bearing& own) {
    return carries[&own - bearings.data()] ? std::pow(norm(arm_of(own)), -4) : 0;
  };
  const Vector3 roll = rolling_lever * Vector3{0, across.x, across.y};
  std::array<Vector3, 3> gram{};
  for (const Bearing& own : bearings) {
    const Vector3 arm = arm_of(own);
    const auto [xx, xy, yy] = own.clamping;
    const double least = least_lever * least_lever;
    gram[0] += weight_of(own) * arm;
    gram[1] += weight_of(own) * (arm.y * arm + roll.y * roll + Vector3{0, xx + least, xy});
    gram[2] += weight_of(own) * (arm.z * arm + roll.z * roll + Vector3{0, xy, yy + least});
  }
  const Vector3 multipliers =
      (1 / dot(gram[0], cross(gram[1], gram[2]))) *
      (lack[0] * cross(gram[1], gram[2]) + (lack[1] - point.x * lack[0]) * cross(gram[2], gram[0]) +
       (lack[2] - point.y * lack[0]) * cross(gram[0], gram[1]));
  std::vector<double> forces(bearings.size());
  std::ranges::transform(bearings, forces.begin(), [&](const Bearing& own) {
    return weight_of(own) * dot(arm_of(own), multipliers);
  });
  return forces;
}

}  // namespace viaduct::bridge
