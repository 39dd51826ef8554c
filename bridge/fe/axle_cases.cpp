// The static load cases that stand on one short length of a track.
#include "bridge/fe/axle_cases.hpp"

#include <algorithm>

#include "bridge/model/code_rules.hpp"

namespace viaduct::bridge {
namespace {

/// The sum of a load case's downward forces, and where it acts.
struct VerticalLoad {
  double load = 0;
  Vector3 centre;
};

// The consistent loads of a quadratic face have both signs, but far less than a couple has.
std::optional<VerticalLoad> as_one_load(const PlacedMesh& placed, const Solutions& solutions,
                                        const fe::LoadCase& load_case) {
  constexpr double min_net_share = 0.3, max_slant = 0.05;
  Vector3 total;
  Vector3 moment;
  double gross = 0;
  for (const fe::NodalForce& own : load_case.loads) {
    const Wrench load = solutions.wrench_of(own);
    total += load.force;
    moment += load.moment + cross(placed.points[own.node], load.force);
    gross += std::abs(load.force.z);
  }
  if (!(std::abs(total.z) > min_net_share * gross) ||
      norm(in_plan(total)) > max_slant * std::abs(total.z))
    return std::nullopt;
  return VerticalLoad{-total.z, (1 / total.z) * to_the_left(moment)};
}

/// Whether it is about as short as a spread axle. Its nodal loads may reach farther, but with both
/// signs, and they keep its radius of gyration.
bool is_short(const PlacedMesh& placed, const Solutions& solutions, const fe::LoadCase& load_case,
              const LaidTrack& track, double x) {
  constexpr double max_radius = 1, reach = 4, max_share_beyond = 0.05;
  const Vector3 centre = track.point({x});
  const Vector3 along = unit(in_plan(track.point({x + 0.1}) - centre));
  double total = 0;
  double second_moment = 0;
  double beyond = 0;
  for (const fe::NodalForce& own : load_case.loads) {
    const double force = solutions.wrench_of(own).force.z;
    const double distance = dot(placed.points[own.node] - centre, along);
    total += force;
    second_moment += force * distance * distance;
    if (std::abs(distance) > reach) beyond += std::abs(force);
  }
  return second_moment / total <= max_radius * max_radius &&
         beyond <= max_share_beyond * std::abs(total);
}

}  // namespace

std::vector<AxleCase> axle_cases_of(const PlacedMesh& placed, const Solutions& solutions) {
  constexpr double tolerance = 0.2;  // m across the track
  std::vector<AxleCase> cases;
  for (std::size_t track = 0; track < placed.tracks.size(); ++track) {
    for (std::size_t i = 0; i < solutions.load_cases().size(); ++i) {
      const fe::LoadCase& given = *solutions.load_cases()[i].given;
      const auto vertical = as_one_load(placed, solutions, given);
      if (!vertical || given.translations.empty()) continue;
      const Location place = placed.tracks[track].beside(vertical->centre);
      const auto is_at = [&](double offset) { return std::abs(place.offset - offset) < tolerance; };
      const std::array is_on_rail{is_at(0) || is_at(-track_gauge / 2),
                                  is_at(0) || is_at(track_gauge / 2)};
      if (!(is_on_rail[0] || is_on_rail[1]) ||
          !is_short(placed, solutions, given, placed.tracks[track], place.x))
        continue;
      cases.push_back({solutions.column_of_case(i), track, is_on_rail, place.x, vertical->load,
                       solutions.modal_response(given)});
    }
  }
  std::ranges::stable_sort(cases, {},
                           [](const AxleCase& one) { return std::pair(one.track, one.x); });
  return cases;
}

// The first and the last hold to the deck's end, if that is near.
std::vector<double> shares_of(std::span<const AxleCase> cases, const LaidTrack& laid,
                              std::size_t track, std::size_t rail, double x) {
  constexpr double reach = 2.5;
  const AxleCase* before = nullptr;
  const AxleCase* after = nullptr;
  for (const AxleCase& one : cases) {
    if (one.track != track || !one.is_on_rail[rail]) continue;
    if (one.x <= x) before = &one;
    if (one.x > x && after == nullptr) after = &one;
  }
  std::vector<double> shares(cases.size());
  const auto share = [&](const AxleCase* own, const AxleCase* other, double end) {
    if (own == nullptr) return;
    const bool holds = other == nullptr && std::abs(own->x - end) < reach;
    const double gap = other == nullptr ? reach : std::min(reach, std::abs(other->x - own->x));
    shares[own - cases.data()] = holds ? 1 : std::max(0.0, 1 - std::abs(x - own->x) / gap);
  };
  share(before, after, laid.length());
  share(after, before, 0);
  return shares;
}

}  // namespace viaduct::bridge
