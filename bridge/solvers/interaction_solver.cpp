// The modal method for vehicles.
#include "bridge/solvers/interaction_solver.hpp"

#include <algorithm>
#include <optional>

#include "base/watch.hpp"

namespace viaduct::bridge {
namespace {

// In floats: at most 128 MB of samples in a batch, and 384 MB of profiles and state on a GPU.
constexpr std::size_t input_budget = std::size_t{32} << 20U;
constexpr std::size_t device_budget = std::size_t{96} << 20U;

}  // namespace

void InteractionSolver::solve(std::span<const BridgeSample> samples, const Train& train,
                              std::vector<Lane> lanes, Peaks& peaks) {
  std::ranges::stable_sort(lanes, {}, &Lane::sample);
  for (const Lane& lane : lanes) peaks.clear(lane.index);
  for (const Route route : study_->routes({})) {
    std::vector<Lane> on_route;
    std::ranges::copy_if(lanes, std::back_inserter(on_route), [&](const Lane& lane) {
      return study_->is_simulated(route, samples[lane.sample].model->symmetries);
    });
    solve_route(samples, train, route, on_route, peaks);
  }
}

// Bridges with one model share a builder. Those of one structure differ in model only by the number
// of their modes, so few builders are open at a time.
void InteractionSolver::solve_route(std::span<const BridgeSample> samples, const Train& train,
                                    Route route, std::span<const Lane> lanes, Peaks& peaks) {
  struct Group {
    InteractionBuilder builder;
    std::vector<Pending> pending;
  };
  std::map<const ModalModel*, Group> groups;
  const Structure* structure = nullptr;
  const auto run_all = [&] {
    for (auto& [model, group] : groups) run(group.builder, group.pending, peaks);
    groups.clear();
  };
  for (auto lane = lanes.begin(); lane != lanes.end();) {
    const BridgeSample& bridge = samples[lane->sample];
    if (std::exchange(structure, bridge.structure.get()) != bridge.structure.get()) run_all();
    if (!groups.contains(bridge.model.get())) {
      groups.emplace(bridge.model.get(), Group{{*study_, *bridge.model, train, route}, {}});
    }
    auto& [builder, pending] = groups.at(bridge.model.get());
    const InteractionBatch& ride = builder.ride;
    const std::size_t on_device =
        pending.size() * ride.plan.state_rows + tiled_size(ride.profiles(), ride.plan.cells);
    if (ride.samples.size() + ride.phases.size() > input_budget || on_device > device_budget) {
      run(builder, pending, peaks);
    }
    const InteractionSetup riding(*study_, bridge, train);
    builder.add_sample(bridge, riding, bridge.sample);
    for (const auto sample = lane->sample; lane != lanes.end() && lane->sample == sample; ++lane) {
      pending.push_back({builder.lane(bridge, riding, bridge.speed(lane->speed_kmh)), lane->index});
    }
  }
  run_all();
}

// Short steps come first, so that a GPU's last threads have short crossings. Lanes of one step and
// speed then start and end together.
void InteractionSolver::run(InteractionBuilder& builder, std::vector<Pending>& pending,
                            Peaks& peaks) const {
  std::ranges::stable_sort(pending, {}, [](const Pending& one) {
    return std::tuple(one.lane.step, one.lane.stride, one.lane.speed);
  });
  for (const Pending& one : pending) builder.ride.lanes.push_back(one.lane);
  heed_watch();
  std::vector<float> found(RIDE_PEAKS * pending.size());
  rider_(builder.ride, found);
  const auto scale = static_cast<float>(builder.largest_shape);
  for (const float* own = found.data(); const Pending& one : pending) {
    peaks.raise(one.index, {scale * own[DISPLACEMENT], scale * own[ACCELERATION],
                            own[BODY_ACCELERATION], own[UNLOADING]});
    own += RIDE_PEAKS;
  }
  pending.clear();
  builder.clear();
}

}  // namespace viaduct::bridge
