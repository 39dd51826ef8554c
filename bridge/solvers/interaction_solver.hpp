// The modal method for vehicles: sorts crossings into batches, and has them run.
#pragma once

#include <span>

#include "bridge/solvers/interaction_builder.hpp"
#include "bridge/solvers/kernels.hpp"
#include "bridge/solvers/peaks.hpp"

namespace viaduct::bridge {

/// Solves vehicle-bridge interaction by the modal method, in batches of crossings.
/// The study must outlive it.
class InteractionSolver {
 public:
  InteractionSolver(const Study& study, Rider rider) : study_(&study), rider_(std::move(rider)) {}

  /// The peaks must have room for those of vehicles.
  void solve(std::span<const BridgeSample> samples, const Train& train, std::vector<Lane> lanes,
             Peaks& peaks);

 private:
  struct Pending {
    RideLane lane;
    std::uint32_t index;
  };

  void solve_route(std::span<const BridgeSample> samples, const Train& train, Route route,
                   std::span<const Lane> lanes, Peaks& peaks);
  void run(InteractionBuilder& builder, std::vector<Pending>& pending, Peaks& peaks) const;

  const Study* study_;
  Rider rider_;
};

}  // namespace viaduct::bridge
