// The parts that a model's influence lines are sums of: its modes, what its axle cases add to them,
// and the forces that restore equilibrium at its bearings.
#pragma once

#include "bridge/fe/axle_cases.hpp"
#include "bridge/fe/bearings.hpp"
#include "bridge/fe/rail_loads.hpp"
#include "bridge/fe/track_probes.hpp"
#include "bridge/model/modal_model.hpp"

namespace viaduct::bridge {

/// So many of the lowest modes, some axle cases, and the bearings. An axle case has a second part,
/// for the difference between the two wheels' loads. What it points to must outlive it.
struct InfluenceBasis {
  const PlacedMesh* placed;
  const Solutions* solutions;
  const Supports* supports;
  std::size_t modes = 0;
  std::vector<AxleCase> cases;

  [[nodiscard]] std::size_t first_bearing() const { return modes + 2 * cases.size(); }
  [[nodiscard]] std::size_t size() const { return first_bearing() + supports->bearings.size(); }

  /// A quantity's value in each part. That of the bearings' forces is left at zero. If it is the
  /// difference of the two rails' movements, `sum` is their sum, and else it is empty.
  [[nodiscard]] std::vector<double> weights_of(const SolutionRow& row,
                                               const SolutionRow& sum = {}) const;
  /// Gives the axle cases' second parts to the weights of a member at that point. What the modes
  /// leave out is local: it comes from the nearer wheel alone, if the member is under that rail.
  void share_between_wheels(Vector3 point, std::span<double> weights) const;
  /// The amount of each part under a unit load along each rail of a track.
  [[nodiscard]] std::array<Curves, 2> curves_of(std::size_t track, const RailLoads& loads,
                                                std::span<const Articulation> articulations) const;
  /// With half of the modes, and every second axle case.
  [[nodiscard]] InfluenceBasis halved() const;
  /// The share of the tracks' length that the axle cases serve.
  [[nodiscard]] double coverage() const;
};

/// From this coverage on, the axle cases stand for all the modes that are left out.
constexpr double full_coverage = 0.95;

}  // namespace viaduct::bridge
