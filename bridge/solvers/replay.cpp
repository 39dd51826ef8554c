// One crossing again, step by step.
#include "bridge/solvers/replay.hpp"

#include "bridge/solvers/crossing_solver.hpp"
#include "bridge/solvers/response_recovery.hpp"

namespace viaduct::bridge {

bool is_solved_directly(const Study& study, const BridgeSample& bridge, const Crossing& crossing) {
  const Train& train = study.trains[crossing.train];
  if (study.analysis.method != Method::modal || !train.rides())
    return study.analysis.method == Method::direct;
  Peaks peaks;
  peaks.resize(1, 1);
  peaks.add_details();
  InteractionSolver(study, host_ride)
      .solve({&bridge, 1}, train, {{0, 0, crossing.speed_kmh}}, peaks);
  return peaks.details.front().lifts_a_wheel();
}

History history_of(const Study& study, BridgeSample bridge, const Crossing& crossing,
                   std::optional<double> x) {
  bridge.sample = crossing.sample;
  if (study.analysis.method == Method::user) return {crossing, 0, {}, {}};
  if (is_solved_directly(study, bridge, crossing))
    return DirectSolver(study, bridge).history(crossing, x);
  return ResponseRecovery(study, bridge.model, study.trains[crossing.train])
      .history(bridge, crossing, x);
}

}  // namespace viaduct::bridge
